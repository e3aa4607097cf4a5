#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "net/os/descriptor.hpp"
#include "tests/stream/viewer.hpp"

namespace tickwire::test {

/// A viewer on a blocking loopback socket. It reads only when it is told to.
class SocketClient : public Viewer {
 public:
  explicit SocketClient(std::uint16_t port, std::string_view first_bytes = {});
  SocketClient(SocketClient&&) = default;
  virtual ~SocketClient() = default;

  void send(std::string_view bytes);
  /// The next bytes, or none once the server has hung up. Throws if it stays silent.
  std::string read();
  /// Throws if the server hangs up first.
  void read_until(const std::function<bool()>& condition);
  /// Reads to the end of the stream, and returns the reason that the server gave.
  pb::Close read_to_close();

  [[nodiscard]] int socket() const { return socket_.get(); }

 private:
  virtual void take(std::string_view bytes) { receive(bytes); }

  Descriptor socket_;
};

/// Sends the text, and returns all that comes back until the server hangs up.
std::string http_exchange(std::uint16_t port, const std::string& requests);
/// The whole response, from its status line on.
std::string http_get(std::uint16_t port, const std::string& path);

}  // namespace tickwire::test
