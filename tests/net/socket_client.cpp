#include "tests/net/socket_client.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <stdexcept>

namespace tickwire::test {

SocketClient::SocketClient(std::uint16_t port, std::string_view first_bytes)
    : socket_(checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket")) {
  const int on = 1;
  const int buffer_size = 64 << 10;  // Fixed, so that a stall soon fills it.
  const timeval patience{.tv_sec = 60};
  setsockopt(socket(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(socket(), SOL_SOCKET, SO_RCVBUF, &buffer_size, sizeof buffer_size);
  setsockopt(socket(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const sockaddr_in target{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  checked(connect(socket(), reinterpret_cast<const sockaddr*>(&target), sizeof target), "connect");
  send(first_bytes);
}

void SocketClient::send(std::string_view bytes) {
  checked(static_cast<int>(::send(socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL)), "send");
}

std::string SocketClient::read() {
  std::string bytes(64 << 10, '\0');
  ssize_t count = 0;
  do {
    count = recv(socket(), bytes.data(), bytes.size(), 0);
  } while (count < 0 && errno == EINTR);
  bytes.resize(checked(static_cast<int>(count), "recv"));
  return bytes;
}

void SocketClient::read_until(const std::function<bool()>& condition) {
  while (!condition()) {
    const std::string bytes = read();
    if (bytes.empty()) throw std::runtime_error("closed: " + close.value_or(pb::Close()).reason());
    take(bytes);
  }
}

pb::Close SocketClient::read_to_close() {
  for (std::string bytes = read(); !bytes.empty(); bytes = read()) take(bytes);
  shutdown(socket(), SHUT_WR);
  return close.value_or(pb::Close());
}

std::string http_exchange(std::uint16_t port, const std::string& requests) {
  SocketClient client(port, requests);
  std::string responses;
  for (std::string bytes = client.read(); !bytes.empty(); bytes = client.read()) responses += bytes;
  return responses;
}

std::string http_get(std::uint16_t port, const std::string& path) {
  return http_exchange(port, "GET " + path + " HTTP/1.1\r\nConnection: close\r\n\r\n");
}

}  // namespace tickwire::test
