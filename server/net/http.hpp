#pragma once

#include <functional>
#include <memory>
#include <string>

#include <boost/asio/ip/tcp.hpp>

#include "net/descriptor.hpp"
#include "net/http_handler.hpp"

namespace tickwire {

/// Serves the connections of the HTTP port. It must last as long as their event loop runs.
class HttpService {
 public:
  /// Takes over a socket whose `request` asks for the game over WebSocket, and is yet unanswered.
  using OnUpgrade = std::function<void(Descriptor, std::string address, std::string_view request)>;

  /// `loopback` says whether the port listens there alone. Throws InputError for a bad option.
  HttpService(const WebOptions& options, bool loopback, HttpHandler handler, OnUpgrade on_upgrade);
  ~HttpService();

  void serve(boost::asio::ip::tcp::socket socket, std::string address);

 private:
  struct Shared;
  class Session;
  std::unique_ptr<Shared> shared_;
};

}  // namespace tickwire
