#include "net/channel.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "stream/outbox.hpp"

namespace tickwire {
namespace {

// What the kernel may hold unsent. It bounds the lag of a client that never acknowledges.
constexpr int kMaxUnsent = 16 << 10;
// Finds the dead links of clients that are sent nothing.
constexpr int kKeepAliveSeconds = 60;
// Only a client that sends WebSocket pings and reads no pongs gets this far.
constexpr std::size_t kMaxHeld = 256 << 10;
// Up to this size, copying the parts together costs less than having the kernel gather them.
constexpr std::size_t kSmallWrite = 2 << 10;
constexpr int kSendFlags = MSG_DONTWAIT | MSG_NOSIGNAL;

void set_option(const Descriptor& socket, int level, int name, int value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

ssize_t send_gathered(const Descriptor& socket, std::span<const std::string_view> parts,
                      std::size_t limit) {
  std::array<iovec, Outbox::kMaxChunks> vector;
  msghdr message{.msg_iov = vector.data()};
  for (const std::string_view part : parts) {
    const std::size_t size = std::min(part.size(), limit);
    vector[message.msg_iovlen++] = {const_cast<char*>(part.data()), size};
    limit -= size;
  }
  return sendmsg(socket.get(), &message, kSendFlags);
}

ssize_t send_parts(const Descriptor& socket, std::span<const std::string_view> parts,
                   std::size_t limit) {
  if (parts.size() == 1) {
    return send(socket.get(), parts[0].data(), std::min(parts[0].size(), limit), kSendFlags);
  }
  std::array<char, kSmallWrite> joined;
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    if (part.size() > joined.size() - size) return send_gathered(socket, parts, limit);
    size += part.copy(joined.data() + size, part.size());
  }
  return send(socket.get(), joined.data(), std::min(size, limit), kSendFlags);
}

}  // namespace

Channel::Channel(Descriptor socket, std::unique_ptr<WebSocket> websocket)
    : socket_(std::move(socket)), websocket_(std::move(websocket)) {
  set_option(socket_, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket_, IPPROTO_TCP, TCP_NOTSENT_LOWAT, kMaxUnsent);
  set_option(socket_, IPPROTO_TCP, TCP_KEEPIDLE, kKeepAliveSeconds);
  set_option(socket_, SOL_SOCKET, SO_KEEPALIVE, 1);
}

std::size_t Channel::count_of(ssize_t result) {
  if (result > 0) return result;
  if (result == 0 || (errno != EAGAIN && errno != EINTR)) ended_ = true;
  return 0;
}

Channel::Received Channel::read(std::span<char> buffer) {
  const std::size_t count =
      count_of(recv(socket_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT));
  const std::string_view bytes(buffer.data(), count);
  if (!websocket_) return {bytes, count};
  const std::string_view payload = websocket_->receive(bytes);
  flush();
  return {payload, count};
}

std::size_t Channel::write(std::span<const std::string_view> parts, std::size_t limit) {
  if (!websocket_) return count_of(send_parts(socket_, parts, limit));
  if (!flush()) return 0;
  const std::size_t count = websocket_->send(parts, limit);
  flush();
  return count;
}

bool Channel::flush() {
  if (!websocket_) return true;
  if (const std::string_view held = websocket_->output(); !held.empty()) {
    websocket_->wrote(count_of(send(socket_.get(), held.data(), held.size(), kSendFlags)));
  }
  if (websocket_->ended() || websocket_->output().size() > kMaxHeld) ended_ = true;
  return websocket_->output().empty();
}

void Channel::lift_unsent_limit() {
  set_option(socket_, IPPROTO_TCP, TCP_NOTSENT_LOWAT, std::numeric_limits<int>::max());
}

bool Channel::finish() {
  if (websocket_) websocket_->close();
  if (!flush()) return false;
  // Closing outright would answer further input with a reset, which can destroy the reason.
  shutdown(socket_.get(), SHUT_WR);
  return true;
}

}  // namespace tickwire
