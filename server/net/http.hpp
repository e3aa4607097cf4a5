#pragma once

#include <functional>
#include <memory>
#include <string>

#include <boost/asio/io_context.hpp>

#include "net/arrival.hpp"
#include "net/http_handler.hpp"

namespace tickwire {

/// Serves the connections of the HTTP port. It must last as long as their event loop runs.
class HttpService {
 public:
  /// Takes over a socket whose `request` asks for the game over WebSocket, and is yet unanswered.
  using OnUpgrade = std::function<void(Arrival, std::string_view request)>;

  struct Port {
    bool loopback = false;  // It listens there alone.
    bool tls = false;       // Plain connections get only the health checks.
  };

  /// Throws InputError for a bad option.
  HttpService(const WebOptions& options, Port port, HttpHandler handler, OnUpgrade on_upgrade);
  ~HttpService();

  void serve(boost::asio::io_context& io, Arrival arrival);

 private:
  struct Shared;
  class Session;
  std::unique_ptr<Shared> shared_;
};

}  // namespace tickwire
