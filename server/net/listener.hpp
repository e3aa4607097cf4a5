#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "net/arrival.hpp"
#include "net/log_throttle.hpp"

namespace tickwire {

/// "127.0.0.1:7777" or "[::1]:7777".
std::string to_string(const boost::asio::ip::tcp::endpoint& endpoint);

/// A listening port. When descriptors run out, it waits while the kernel queues newcomers.
class Listener {
 public:
  using Tcp = boost::asio::ip::tcp;
  using OnAccept = std::function<void(Arrival)>;

  /// Throws if it cannot listen, naming the address and `flag`, which would choose another port.
  Listener(boost::asio::io_context& io, const std::string& host, std::uint16_t port,
           const std::string& flag);

  /// Leaves a newcomer with the kernel until it has sent something, or for a second.
  void await_first_bytes();
  void start(OnAccept on_accept);
  void stop() { acceptor_.close(); }
  [[nodiscard]] Tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

 private:
  void accept();
  boost::system::error_code accept_waiting();

  Tcp::acceptor acceptor_;
  boost::asio::steady_timer retry_;
  OnAccept on_accept_;
  LogThrottle log_;
};

}  // namespace tickwire
