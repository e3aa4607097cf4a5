#include "tests/support/test_server.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <system_error>

namespace tickwire::test {
namespace {

int tcp_socket() { return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0); }

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

Environment private_environment(const std::string& home, const std::string& admin_token) {
  Environment environment{
      {"HOME", home}, {"TMPDIR", home}, {"XDG_RUNTIME_DIR", home}, {"XDG_STATE_HOME", home}};
  if (!admin_token.empty()) environment["TICKWIRE_ADMIN_TOKEN"] = admin_token;
  return environment;
}

}  // namespace

ReservedPort::ReservedPort() : socket_(tcp_socket()) {
  const int on = 1;
  sockaddr_in bound = loopback(0);
  socklen_t size = sizeof bound;
  if (setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(socket_, reinterpret_cast<sockaddr*>(&bound), size) != 0 ||
      getsockname(socket_, reinterpret_cast<sockaddr*>(&bound), &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "reserving a port");
  }
  number_ = ntohs(bound.sin_port);
}

ReservedPort::~ReservedPort() { close(socket_); }

std::string ReservedPort::address() const { return "127.0.0.1:" + std::to_string(number_); }

bool ReservedPort::accepts_connections() const {
  const int probe = tcp_socket();
  const sockaddr_in target = loopback(number_);
  const int result = connect(probe, reinterpret_cast<const sockaddr*>(&target), sizeof target);
  close(probe);
  return result == 0;
}

TestServer::TestServer(const ServerSetup& setup)
    : environment_(private_environment(home_.path(), setup.admin_token)),
      process_(command(setup), environment_) {
  const auto settled = [&] {
    return !process_.running() || (port_.accepts_connections() && http_port_.accepts_connections());
  };
  if (!eventually(settled) || !process_.running()) {
    throw std::runtime_error("the server did not start; it wrote: " + process_.err());
  }
}

Outcome TestServer::stop() {
  process_.signal(SIGTERM);
  return process_.wait();
}

Arguments TestServer::command(const ServerSetup& setup) const {
  Arguments words{program("tickwire-server")};
  words.insert(words.end(), setup.arguments.begin(), setup.arguments.end());
  words.insert(words.end(),
               {"--port", std::to_string(port()), "--http-port", std::to_string(http_port())});
  if (!setup.scene.empty()) {
    words.insert(words.end(), {"--scene", home_.write("scene.json", setup.scene)});
  }
  return words;
}

}  // namespace tickwire::test
