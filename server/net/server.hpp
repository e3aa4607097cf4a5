#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "clock/simulation.hpp"
#include "net/clients.hpp"
#include "net/http_handler.hpp"

namespace tickwire {

/// What a server serves. Its callbacks run on the thread that called `Server::run`.
struct Service {
  TickSource& source;
  std::shared_ptr<const Snapshot> first;  // Defines every body.
  int tick_rate = 60;
  std::size_t max_clients = 1;
  std::optional<std::string> admin_token;
  std::function<std::string()> trouble;  // Why it is unhealthy, or else empty.
  HttpHandler http;
  WebOptions web;
  std::function<void(const TickTiming&)> on_tick;
};

struct ServerStatus {
  Tick tick = 0;
  std::size_t bodies = 0;
  std::size_t clients = 0;
  bool stopping = false;
  Traffic traffic;
  StreamCounts counts;
};

/// The game port, the HTTP port and the simulation thread behind them.
class Server {
 public:
  /// Listens at once, or throws with a message for the user. Port 0 picks a free one.
  Server(const std::string& bind, std::uint16_t port, std::uint16_t http_port);
  ~Server();

  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] std::uint16_t http_port() const;

  /// Serves, once, until `stop`, SIGTERM or SIGINT, and then tells each client why it is closed.
  /// If the source throws, it does the same and throws that.
  void run(const Service& service);
  /// From any thread.
  void stop();

  /// Only from the service's callbacks.
  [[nodiscard]] ServerStatus status() const;

 private:
  struct State;
  class Loop;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire
