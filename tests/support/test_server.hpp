#pragma once

#include <cstdint>
#include <string>

#include "tests/support/process.hpp"

namespace tickwire::test {

/// A loopback port on which nothing listens. While this object lives the kernel gives the port to
/// nobody else, yet a listener that sets SO_REUSEADDR, as Asio's do, can take it.
class ReservedPort {
 public:
  ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;
  ~ReservedPort();

  [[nodiscard]] std::uint16_t number() const { return number_; }
  /// As "127.0.0.1:PORT".
  [[nodiscard]] std::string address() const;
  [[nodiscard]] bool accepts_connections() const;

 private:
  int socket_;
  std::uint16_t number_ = 0;
};

struct ServerSetup {
  std::string scene;         // JSON. Empty for the built-in scene.
  Arguments arguments = {};  // Such as {"replay", file}; the ports follow them.
  std::string admin_token =
      "test-token";  // If empty, the server makes one and leaves it in a file.
};

/// A real tickwire-server on ports of its own. It is listening once constructed.
class TestServer {
 public:
  explicit TestServer(const ServerSetup& setup = {});

  [[nodiscard]] std::uint16_t port() const { return port_.number(); }
  [[nodiscard]] std::uint16_t http_port() const { return http_port_.number(); }
  [[nodiscard]] std::string address() const { return port_.address(); }
  [[nodiscard]] std::string http_address() const { return http_port_.address(); }
  /// The server's own: its token and its private home. Give it to clients that act as admin.
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] Process& process() { return process_; }

  /// Sends SIGTERM and waits.
  Outcome stop();

 private:
  [[nodiscard]] Arguments command(const ServerSetup& setup) const;

  TempDir home_;
  ReservedPort port_;
  ReservedPort http_port_;
  Environment environment_;
  Process process_;
};

}  // namespace tickwire::test
