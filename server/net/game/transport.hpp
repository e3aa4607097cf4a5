#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/websocket/websocket.hpp"
#include "net/game/socket.hpp"

namespace tickwire {

class Connection;

/// A client's byte stream, on a bare socket or inside a WebSocket. No call waits.
/// Any one thread may call `fetch` and `write`, which make the system calls.
class Transport {
 public:
  enum Kind : std::uint8_t { kBare, kWebSocket };

  Transport(Socket socket, Kind kind);

  /// Reads at most `limit` bytes from the socket, and keeps them.
  void fetch(std::size_t limit) { on_wire_ += socket_.read(limit, fetched_); }
  /// Hands over what was fetched, and returns how many bytes that took on the wire.
  std::size_t deliver(Connection& connection);

  /// These are as a Socket's.
  std::size_t write(std::span<const std::string_view> parts, std::size_t limit);
  bool flush();
  bool finish();
  [[nodiscard]] bool ended() const;
  void check_link() { socket_.check_link(); }
  void lift_unsent_limit() { socket_.lift_unsent_limit(); }
  [[nodiscard]] int descriptor() const { return socket_.descriptor(); }

 private:
  void deliver_bare(Connection& connection);
  void deliver_websocket(Connection& connection);

  Socket socket_;
  std::optional<WebSocket> websocket_;
  std::string fetched_;
  std::size_t on_wire_ = 0;
  bool heard_ = false;
  bool spoke_ = false;
};

}  // namespace tickwire
