#include "net/game/socket.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "stream/connection/outbox.hpp"

namespace tickwire {
namespace {

// What the kernel may hold unsent. It bounds the lag of a client that never acknowledges.
constexpr int kMaxUnsent = 16 << 10;
// A link is dead once the peer's kernel has left ours unanswered for this long.
constexpr int kDeadLinkSeconds = 12;
// A link that carries nothing is probed, from half of that time on.
constexpr int kKeepAliveProbes = 3;
constexpr std::size_t kMaxRead = 64 << 10;
// The text of one TLS record.
constexpr std::size_t kRecord = 16 << 10;
constexpr std::size_t kKeptCapacity = 4 << 10;
// Up to this size, copying the parts together costs less than having the kernel gather them.
constexpr std::size_t kSmallWrite = 2 << 10;
constexpr int kSendFlags = MSG_DONTWAIT | MSG_NOSIGNAL;

void set_option(const Descriptor& socket, int level, int name, int value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

/// Takes as much of the parts as fits.
std::string_view join(std::span<const std::string_view> parts, std::span<char> space) {
  if (parts.size() == 1) return parts[0].substr(0, space.size());
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    size += part.copy(space.data() + size, space.size() - size);
  }
  return {space.data(), size};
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

}  // namespace

bool link_has_ended(ssize_t result) {
  return result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR);
}

void consume(std::string& buffer, std::size_t count) {
  buffer.erase(0, count);
  if (buffer.empty() && buffer.capacity() > kKeptCapacity) buffer.shrink_to_fit();
}

Socket::Socket(Descriptor descriptor, std::unique_ptr<Tls> tls)
    : descriptor_(std::move(descriptor)), tls_(std::move(tls)) {
  set_option(descriptor_, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(descriptor_, IPPROTO_TCP, TCP_NOTSENT_LOWAT, kMaxUnsent);
  set_option(descriptor_, IPPROTO_TCP, TCP_KEEPIDLE, kDeadLinkSeconds / 2);
  set_option(descriptor_, IPPROTO_TCP, TCP_KEEPINTVL, kDeadLinkSeconds / 2 / kKeepAliveProbes);
  set_option(descriptor_, IPPROTO_TCP, TCP_KEEPCNT, kKeepAliveProbes);
  set_option(descriptor_, SOL_SOCKET, SO_KEEPALIVE, 1);
}

std::size_t Socket::count_of(ssize_t result) {
  if (link_has_ended(result)) ended_ = true;
  return std::max<ssize_t>(result, 0);
}

std::size_t Socket::send_bytes(std::string_view bytes) {
  return count_of(send(descriptor(), bytes.data(), bytes.size(), kSendFlags));
}

std::size_t Socket::read(std::size_t limit, std::string& into) {
  std::array<char, kMaxRead> buffer;
  const std::size_t count =
      count_of(recv(descriptor(), buffer.data(), std::min(limit, buffer.size()), MSG_DONTWAIT));
  if (!tls_) {
    into.append(buffer.data(), count);
    return count;
  }
  try {
    tls_->receive({buffer.data(), count}, into);
    if (tls_->closed()) ended_ = true;
  } catch (const TlsError&) {
    flush();  // The alert tells the client why.
    ended_ = true;
  }
  return count;
}

std::size_t Socket::write(std::span<const std::string_view> parts, std::size_t limit) {
  if (tls_) return write_encrypted(parts, limit);
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  if (size > kSmallWrite) return count_of(send_gathered(descriptor_, parts, limit));
  std::array<char, kSmallWrite> space;
  return send_bytes(join(parts, space).substr(0, limit));
}

std::size_t Socket::write_encrypted(std::span<const std::string_view> parts, std::size_t limit) {
  if (!flush()) return 0;
  std::array<char, kRecord> space;
  const std::string_view text = join(parts, space).substr(0, limit);
  try {
    tls_->send(text);
  } catch (const TlsError&) {
    ended_ = true;
    return 0;
  }
  flush();
  return text.size();
}

bool Socket::flush() {
  if (!tls_) return true;
  std::string& held = tls_->output();
  if (!held.empty()) consume(held, send_bytes(held));
  return held.empty();
}

// TCP_USER_TIMEOUT would also end the link of a live client that has only stopped reading.
void Socket::check_link() {
  tcp_info info{};
  socklen_t size = sizeof info;
  getsockopt(descriptor(), IPPROTO_TCP, TCP_INFO, &info, &size);
  if (info.tcpi_retransmits > 0 && info.tcpi_last_ack_recv > kDeadLinkSeconds * 1000) ended_ = true;
}

void Socket::lift_unsent_limit() {
  set_option(descriptor_, IPPROTO_TCP, TCP_NOTSENT_LOWAT, std::numeric_limits<int>::max());
}

bool Socket::finish() {
  if (tls_) tls_->close();
  if (!flush()) return false;
  // Closing outright would answer further input with a reset, which can destroy the reason.
  shutdown(descriptor(), SHUT_WR);
  return true;
}

}  // namespace tickwire
