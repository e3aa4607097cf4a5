#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "net/http_handler.hpp"

namespace tickwire {

/// Serves the connections of the HTTP port. It must last as long as their event loop runs.
class HttpService {
 public:
  explicit HttpService(HttpHandler handler) : handler_(std::move(handler)) {}

  void serve(boost::asio::ip::tcp::socket socket);

 private:
  HttpHandler handler_;
  int sessions_ = 0;
};

}  // namespace tickwire
