#include "net/game/transport.hpp"

#include <algorithm>
#include <utility>

#include "net/arrival.hpp"
#include "stream/connection/connection.hpp"
#include "stream/connection/handshake.hpp"

namespace tickwire {
namespace {

// Only a client that sends WebSocket pings and reads no pongs gets this far.
constexpr std::size_t kMaxHeld = 256 << 10;
// A WebSocket's step takes as long as this many bytes of messages.
constexpr std::size_t kStepCost = 64;
constexpr const char* kIsGamePort =
    "this is the game port: pages and WebSocket are on the HTTP port, 7778 by default";

/// A new socket has room for it.
void answer_browser(Socket& socket, const std::string& reason) {
  const std::string response = "HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Length: " +
                               std::to_string(reason.size()) + "\r\n\r\n" + reason;
  const std::string_view text = response;
  socket.write({&text, 1}, text.size());
}

}  // namespace

Transport::Transport(Socket socket, std::unique_ptr<WebSocket> websocket)
    : socket_(std::move(socket)), websocket_(std::move(websocket)) {}

std::size_t Transport::deliver(Connection& connection) {
  const auto refuse = [&](const char* reason) {
    connection.close(make_close(pb::Close::BAD_MESSAGE, reason));
  };
  std::string_view bytes = fetched_;
  std::size_t cost = on_wire_;
  if (websocket_) {
    const WebSocket::Received received = websocket_->receive(bytes);
    bytes = received.payload;
    cost += kStepCost * received.extra_steps;
    flush();
    if (websocket_->got_text()) refuse("WebSocket messages must be binary");
  } else if (!bytes.empty() && !std::exchange(heard_, true)) {
    if (starts_like_tls(bytes)) refuse(kHasNoTls);
    if (bytes.starts_with("GET ")) {
      answer_browser(socket_, kIsGamePort);
      refuse(kIsGamePort);
    }
  }
  connection.receive(bytes, cost - std::min(cost, bytes.size()));
  consume(fetched_, fetched_.size());
  return std::exchange(on_wire_, 0);
}

std::size_t Transport::write(std::span<const std::string_view> parts, std::size_t limit) {
  if (!websocket_) return socket_.write(parts, limit);
  if (!flush()) return 0;
  const std::size_t count = websocket_->send(parts, limit);
  flush();
  return count;
}

bool Transport::flush() {
  while (websocket_ && !websocket_->output().empty()) {
    const std::string_view held = websocket_->output();
    const std::size_t count = socket_.write({&held, 1}, held.size());
    if (count == 0) return false;
    consume(websocket_->output(), count);
  }
  return socket_.flush();
}

bool Transport::finish() {
  if (websocket_) websocket_->close();
  return flush() && socket_.finish();
}

bool Transport::ended() const {
  return socket_.ended() ||
         (websocket_ && (websocket_->ended() || websocket_->output().size() > kMaxHeld));
}

}  // namespace tickwire
