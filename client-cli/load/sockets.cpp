#include "client-cli/load/sockets.hpp"

#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include <fmt/core.h>

#include "common/os/file_limit.hpp"

namespace tickwire::cli {
namespace {

using client::Closed;

constexpr std::size_t kOtherFiles = 16;

addrinfo* socket_address(const client::Address& peer) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error =
      getaddrinfo(peer.host.c_str(), std::to_string(peer.port).c_str(), &hints, &found);
  if (error != 0) throw Closed(gai_strerror(error));
  return found;
}

}  // namespace

void allow_sockets(std::size_t count) {
  if (const std::size_t most = raise_file_limit(); count + kOtherFiles > most) {
    throw std::runtime_error(
        fmt::format("{} clients need {} open files, but the hard limit (ulimit -Hn) is {}: raise "
                    "it, or split them among several generators",
                    count, count + kOtherFiles, most));
  }
}

Closed socket_failure() {
  switch (errno) {
    case EADDRNOTAVAIL:
      return Closed(
          "the generator has no local port free: widen net.ipv4.ip_local_port_range, or churn "
          "less, since a closed connection keeps its port for a minute");
    case EMFILE:
    case ENFILE:
      return Closed("the generator may open no more files: raise ulimit -n or fs.file-max");
    default:
      return Closed(std::generic_category().message(errno));
  }
}

Dialler::Dialler(const client::Address& peer) : peer_(socket_address(peer), freeaddrinfo) {}

int Dialler::dial() const {
  const int on = 1;
  const int handle = socket(peer_->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (handle < 0) throw socket_failure();
  if (setsockopt(handle, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
      (connect(handle, peer_->ai_addr, peer_->ai_addrlen) == 0 || errno == EINPROGRESS)) {
    return handle;
  }
  const int error = errno;
  close(handle);
  errno = error;
  throw socket_failure();
}

}  // namespace tickwire::cli
