#pragma once

#include <functional>
#include <memory>

#include <boost/asio/io_context.hpp>

#include "net/arrival.hpp"
#include "net/http/http_handler.hpp"

namespace tickwire {

/// Serves the connections of the HTTP port, on an event loop apart from the game's, since anyone
/// can keep it busy. It must last as long as either loop runs.
class HttpService {
 public:
  /// Takes over a socket that has just become a WebSocket.
  using OnUpgrade = std::function<void(Arrival)>;

  struct Port {
    bool loopback = false;  // It listens there alone.
    bool tls = false;       // Plain connections get only the health checks.
  };

  /// Both callbacks run on the `game` loop. Throws InputError for a bad option.
  HttpService(boost::asio::io_context& io, boost::asio::io_context& game, const WebOptions& options,
              Port port, HttpHandler handler, OnUpgrade on_upgrade);
  ~HttpService();

  /// Call it on the thread of `io`.
  void serve(Arrival arrival);

 private:
  struct Shared;
  class Session;
  std::unique_ptr<Shared> shared_;
};

}  // namespace tickwire
