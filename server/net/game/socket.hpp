#pragma once

#include <sys/types.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "common/tls/tls.hpp"
#include "net/os/descriptor.hpp"

namespace tickwire {

/// A client's TCP connection, plain or under TLS. No call waits, and any one thread may make it.
class Socket {
 public:
  /// `tls` is established, or null for plain TCP.
  explicit Socket(Descriptor descriptor, std::unique_ptr<Tls> tls = nullptr);

  /// Appends what has come, and returns how many bytes that took on the wire: at most `limit`.
  std::size_t read(std::size_t limit, std::string& into);
  /// Takes at most `limit` bytes, and returns how many. None means that the socket is full.
  std::size_t write(std::span<const std::string_view> parts, std::size_t limit);
  /// Writes what it still holds, and returns whether that was all.
  bool flush();

  /// Ends it if the peer has long acknowledged nothing. The kernel would retry for 15 minutes.
  void check_link();
  /// Lets a last message into the kernel even if the client is not reading.
  void lift_unsent_limit();
  /// Ends the stream after what has been written, and returns as `flush` does.
  bool finish();

  /// Whether the client has hung up or the link has failed.
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

 private:
  std::size_t write_encrypted(std::span<const std::string_view> parts, std::size_t limit);
  std::size_t send_bytes(std::string_view bytes);
  std::size_t count_of(ssize_t result);

  Descriptor descriptor_;
  bool ended_ = false;
  std::unique_ptr<Tls> tls_;
};

/// What `send` or `recv` means by this result, and by errno.
bool link_has_ended(ssize_t result);

/// Drops the front of a client's buffer, and gives back its memory if it is then empty and large.
void consume(std::string& buffer, std::size_t count);

}  // namespace tickwire
