#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "lobby/lobby.hpp"
#include "net/game/clients.hpp"
#include "net/http/http_handler.hpp"
#include "net/tls/handshaker.hpp"

namespace tickwire {

/// What a server serves. Its callbacks, but for a scene's, run on the thread of `Server::run`.
struct Service {
  LobbyOptions rooms;
  std::size_t threads = 1;  // They run the rooms.
  std::size_t io_threads = 1;
  std::size_t max_clients = 1;
  std::optional<std::string> admin_token;
  std::function<std::string()> trouble;  // Why it is unhealthy, or else empty.
  HttpHandler http;
  WebOptions web;
  std::optional<TlsSetup> tls;         // It holds for both ports.
  std::chrono::seconds drain_time{0};  // How long players may go on once it is told to stop.
  std::function<void()> on_pulse;      // Ten times a second. It is optional.
};

struct ServerStatus {
  Census census;
  std::size_t clients = 0;
  std::size_t lagging_clients = 0;
  bool stopping = false;  // The drain has begun.
  Traffic traffic;
  StreamCounts counts;
};

/// The game port, the HTTP port and the rooms behind them.
class Server {
 public:
  /// Listens at once, or throws with a message for the user. Port 0 picks a free one.
  Server(const std::string& bind, std::uint16_t port, std::uint16_t http_port);
  ~Server();

  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] std::uint16_t http_port() const;

  /// Serves, once, until `stop` or a stop signal. It then drains, which a second one cuts short,
  /// and tells each client why it is closed. It throws if the default room cannot be opened at the
  /// start, or a web option or the certificate is bad.
  void run(const Service& service);
  /// Any thread may call it.
  void stop();

  /// Only from the service's callbacks.
  [[nodiscard]] ServerStatus status() const;
  /// The same. How long the slowest tick under way has taken so far.
  [[nodiscard]] std::chrono::nanoseconds longest_tick() const;

 private:
  struct State;
  class Loop;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire
