#include "net/listener.hpp"

#include <netinet/tcp.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "common/text/input_error.hpp"
#include "net/os/spare_descriptors.hpp"

namespace tickwire {
namespace {

namespace asio = boost::asio;
using Tcp = Listener::Tcp;
using boost::system::error_code;

constexpr std::chrono::milliseconds kRetryInterval{100};
// Each may soon cost a keyframe, so a crowd is let in over several ticks.
constexpr int kMaxAcceptsATurn = 128;

Tcp::endpoint resolve(asio::io_context& io, const std::string& host, std::uint16_t port) {
  error_code error;
  const auto found = Tcp::resolver(io).resolve(host, std::to_string(port), {}, error);
  if (error) {
    const bool has_port = std::ranges::count(host, ':') == 1 || host.starts_with('[');
    throw InputError("--bind " + quote(host),
                     has_port ? "give a bare address, and the ports as --port and --http-port"
                              : error.message());
  }
  // Clients look for "localhost" on 127.0.0.1 unless told otherwise.
  const auto v4 = std::find_if(found.begin(), found.end(), [](const auto& entry) {
    return entry.endpoint().address().is_v4();
  });
  return *(v4 == found.end() ? found.begin() : v4);
}

}  // namespace

std::string to_string(const Tcp::endpoint& endpoint) {
  return (std::ostringstream() << endpoint).str();
}

Listener::Listener(asio::io_context& io, const std::string& host, std::uint16_t port,
                   const std::string& flag)
    : acceptor_(io), retry_(io) {
  const Tcp::endpoint endpoint = resolve(io, host, port);
  try {
    acceptor_ = Tcp::acceptor(io, endpoint);
    acceptor_.non_blocking(true);
  } catch (const boost::system::system_error& error) {
    const bool bad_host = error.code() == boost::system::errc::address_not_available;
    throw std::runtime_error("cannot listen on " + to_string(endpoint) + ": " +
                             error.code().message() + " (choose another " +
                             (bad_host ? "--bind" : flag) + ")");
  }
}

void Listener::await_first_bytes() {
  const int seconds = 1;
  setsockopt(acceptor_.native_handle(), IPPROTO_TCP, TCP_DEFER_ACCEPT, &seconds, sizeof seconds);
}

void Listener::start(OnAccept on_accept) {
  on_accept_ = std::move(on_accept);
  accept();
}

// A busy loop comes round only once a tick, which would let in 60 clients a second.
error_code Listener::accept_waiting() {
  error_code error;
  for (int i = 0; i < kMaxAcceptsATurn && !error; ++i) {
    if (!has_descriptor_to_spare()) return asio::error::no_descriptors;
    Tcp::endpoint peer;
    Tcp::socket socket = acceptor_.accept(peer, error);
    if (!error) on_accept_({Descriptor(socket.release()), to_string(peer)});
  }
  return error == asio::error::would_block ? error_code() : error;
}

void Listener::accept() {
  acceptor_.async_wait(Tcp::acceptor::wait_read, [this](error_code error) {
    if (!acceptor_.is_open()) return;
    if (!error) error = accept_waiting();
    if (!error) return accept();
    log_.warn("cannot accept on " + to_string(endpoint()) + " for now: " + error.message());
    retry_.expires_after(kRetryInterval);
    retry_.async_wait([this](const error_code&) { accept(); });
  });
}

}  // namespace tickwire
