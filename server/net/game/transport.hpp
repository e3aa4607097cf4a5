#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "net/game/socket.hpp"
#include "net/game/websocket.hpp"

namespace tickwire {

class Connection;

/// A client's byte stream, on a bare socket or inside a WebSocket. No call waits.
/// Any one thread may call `fetch` and `write`, which make the system calls.
class Transport {
 public:
  /// `websocket` is null for a bare socket.
  Transport(Socket socket, std::unique_ptr<WebSocket> websocket);

  /// Reads at most `limit` bytes from the socket, and keeps them.
  void fetch(std::size_t limit) { on_wire_ += socket_.read(limit, fetched_); }
  /// Hands over what was fetched, and returns how many bytes that took on the wire.
  std::size_t deliver(Connection& connection);

  /// These are as a Socket's.
  std::size_t write(std::span<const std::string_view> parts, std::size_t limit);
  bool flush();
  bool finish();
  [[nodiscard]] bool ended() const;
  void lift_unsent_limit() { socket_.lift_unsent_limit(); }
  [[nodiscard]] int descriptor() const { return socket_.descriptor(); }

 private:
  Socket socket_;
  std::unique_ptr<WebSocket> websocket_;
  std::string fetched_;
  std::size_t on_wire_ = 0;
  bool heard_ = false;
};

}  // namespace tickwire
