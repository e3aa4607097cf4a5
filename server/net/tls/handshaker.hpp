#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "net/arrival.hpp"

namespace tickwire {

struct TlsSetup {
  std::string certificate_file;
  std::string key_file;
  std::chrono::milliseconds handshake_time = std::chrono::seconds(10);
};

/// Does TLS handshakes and renews the certificate, on a thread of its own that yields to the
/// game's. One handshake costs as much as a hundred snapshots, and anyone may start one.
class Handshaker {
 public:
  /// It is called on that thread, or at once. A client that does not speak TLS is left plain, and
  /// unread.
  using OnDone = std::function<void(Arrival)>;

  /// Throws InputError if the certificate or the key cannot be used.
  explicit Handshaker(const TlsSetup& setup);
  ~Handshaker();

  /// Any thread may call it. A client that fails or takes too long is dropped, and logged.
  void greet(Arrival arrival, OnDone on_done);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire
