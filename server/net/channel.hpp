#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "net/descriptor.hpp"
#include "net/websocket.hpp"

namespace tickwire {

/// A client's socket as a byte stream, on plain TCP or inside a WebSocket. No call waits.
class Channel {
 public:
  struct Received {
    std::string_view bytes;  // They last until the next read of any channel.
    std::size_t on_wire = 0;
  };

  /// `websocket` is null for plain TCP.
  Channel(Descriptor socket, std::unique_ptr<WebSocket> websocket);

  Received read(std::span<char> buffer);
  /// Takes at most `limit` bytes, and returns how many. None means that the socket is full.
  std::size_t write(std::span<const std::string_view> parts, std::size_t limit);
  /// Writes what it still holds, and returns whether that was all.
  bool flush();

  /// Lets a last message into the kernel even if the client is not reading.
  void lift_unsent_limit();
  /// Ends the stream after what has been written, and returns as `flush` does.
  bool finish();

  /// Whether the client has hung up or the link has failed.
  [[nodiscard]] bool ended() const { return ended_; }
  /// Whether a WebSocket client has sent text in place of bytes.
  [[nodiscard]] bool got_text() const { return websocket_ && websocket_->got_text(); }
  [[nodiscard]] int descriptor() const { return socket_.get(); }

 private:
  std::size_t count_of(ssize_t result);

  Descriptor socket_;
  std::unique_ptr<WebSocket> websocket_;
  bool ended_ = false;
};

}  // namespace tickwire
