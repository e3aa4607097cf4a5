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
// A WebSocket frame with no payload, such as a ping, counts as this many bytes more.
constexpr std::size_t kEmptyFrameCost = 96;
// This bounds the copy that a client holds while its socket is full.
constexpr std::size_t kMaxMessage = 32 << 10;
// A page sees only whole messages, and times its link from the welcome to the last definition.
constexpr std::size_t kMaxFirstMessage = 1200;  // It fits one packet.
constexpr const char* kIsGamePort =
    "this is the game port: pages and WebSocket are on the HTTP port, 7778 by default";

/// A new socket has room for it.
void answer_browser(Socket& socket, const std::string& reason) {
  const std::string response = "HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Length: " +
                               std::to_string(reason.size()) + "\r\n\r\n" + reason;
  const std::string_view text = response;
  socket.write({&text, 1}, text.size());
}

void close_for_bad_message(Connection& connection, const char* reason) {
  connection.close(make_close(pb::Close::BAD_MESSAGE, reason));
}

}  // namespace

Transport::Transport(Socket socket, Kind kind) : socket_(std::move(socket)) {
  if (kind == kWebSocket) websocket_.emplace(WebSocket::kServer);
}

std::size_t Transport::deliver(Connection& connection) {
  websocket_ ? deliver_websocket(connection) : deliver_bare(connection);
  consume(fetched_, fetched_.size());
  return std::exchange(on_wire_, 0);
}

void Transport::deliver_bare(Connection& connection) {
  if (!fetched_.empty() && !std::exchange(heard_, true)) {
    if (starts_like_tls(fetched_)) close_for_bad_message(connection, kHasNoTls);
    if (fetched_.starts_with("GET ")) {
      answer_browser(socket_, kIsGamePort);
      close_for_bad_message(connection, kIsGamePort);
    }
  }
  connection.receive(fetched_, on_wire_ - std::min(on_wire_, fetched_.size()));
}

void Transport::deliver_websocket(Connection& connection) {
  std::size_t overhead = on_wire_;
  std::string_view bytes = fetched_;
  while (const auto piece = websocket_->next(bytes)) {
    if (websocket_->got_text()) {
      close_for_bad_message(connection, "WebSocket messages must be binary");
    }
    overhead -= std::min(overhead, piece->size());
    connection.receive(*piece, piece->empty() ? kEmptyFrameCost : 0);
  }
  connection.receive({}, overhead);
  flush();
}

std::size_t Transport::write(std::span<const std::string_view> parts, std::size_t limit) {
  if (!websocket_) return socket_.write(parts, limit);
  if (!flush()) return 0;
  // The thread's own buffer is in the cache, and a client keeps only what its socket leaves.
  thread_local std::string buffer;
  buffer.clear();
  limit = std::min(limit, std::exchange(spoke_, true) ? kMaxMessage : kMaxFirstMessage);
  const std::size_t count = websocket_->frame(parts, limit, buffer);
  const std::string_view frame = buffer;
  const std::size_t written = socket_.write({&frame, 1}, frame.size());
  if (written < frame.size()) websocket_->output() = frame.substr(written);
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
