#include "net/channel.hpp"

#include <algorithm>
#include <utility>

#include "stream/connection.hpp"
#include "stream/handshake.hpp"

namespace tickwire {
namespace {

// Only a client that sends WebSocket pings and reads no pongs gets this far.
constexpr std::size_t kMaxHeld = 256 << 10;

}  // namespace

Channel::Channel(Socket socket, std::unique_ptr<WebSocket> websocket)
    : socket_(std::move(socket)), websocket_(std::move(websocket)) {}

std::size_t Channel::deliver(Connection& connection) {
  const auto refuse = [&](const char* reason) {
    connection.close(make_close(pb::Close::BAD_MESSAGE, reason));
  };
  std::string_view bytes = fetched_;
  if (websocket_) {
    bytes = websocket_->receive(bytes);
    flush();
    if (websocket_->got_text()) refuse("WebSocket messages must be binary");
  } else if (!bytes.empty() && !std::exchange(heard_, true) && starts_like_tls(bytes)) {
    refuse("the client speaks TLS, but the server was started without --tls-cert");
  }
  connection.receive(bytes, on_wire_ - std::min(on_wire_, bytes.size()));
  consume(fetched_, fetched_.size());
  return std::exchange(on_wire_, 0);
}

std::size_t Channel::write(std::span<const std::string_view> parts, std::size_t limit) {
  if (!websocket_) return socket_.write(parts, limit);
  if (!flush()) return 0;
  const std::size_t count = websocket_->send(parts, limit);
  flush();
  return count;
}

bool Channel::flush() {
  while (websocket_ && !websocket_->output().empty()) {
    const std::string_view held = websocket_->output();
    const std::size_t count = socket_.write({&held, 1}, held.size());
    if (count == 0) return false;
    consume(websocket_->output(), count);
  }
  return socket_.flush();
}

bool Channel::finish() {
  if (websocket_) websocket_->close();
  return flush() && socket_.finish();
}

bool Channel::ended() const {
  return socket_.ended() ||
         (websocket_ && (websocket_->ended() || websocket_->output().size() > kMaxHeld));
}

}  // namespace tickwire
