#include "agones/sidecar.hpp"

#include <stdexcept>

#include <fmt/core.h>
#include <boost/asio/io_context.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace tickwire::agones {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;

constexpr std::chrono::seconds kTimeout{1};
constexpr int kHttpVersion = 11;

std::string call(std::uint16_t port, const Request& given) {
  http::request<http::string_body> request(http::string_to_verb(given.method), given.path,
                                           kHttpVersion, given.body);
  request.set(http::field::host, "localhost");
  request.set(http::field::content_type, "application/json");
  request.keep_alive(false);
  request.prepare_payload();

  // Only asynchronous operations can time out, so each is started and then run to its end.
  asio::io_context io{1};
  beast::tcp_stream stream(io);
  stream.expires_after(kTimeout);
  beast::error_code error;
  const auto note = [&](const beast::error_code& result, auto... /*bytes*/) { error = result; };
  const auto fail = [&](const std::string& why) {
    throw std::runtime_error(
        fmt::format("{} {} on port {}: {}", given.method, given.path, port, why));
  };
  const auto finish = [&] {
    io.restart();
    io.run();
    if (error) fail(error.message());
  };

  stream.async_connect({asio::ip::address_v4::loopback(), port}, note);
  finish();
  http::async_write(stream, request, note);
  finish();
  beast::flat_buffer buffer;
  http::response<http::string_body> response;
  http::async_read(stream, buffer, response, note);
  finish();
  if (response.result() != http::status::ok) {
    fail(fmt::format("status {}: {:.200}", response.result_int(), response.body()));
  }
  return std::move(response.body());
}

}  // namespace

Sidecar sidecar_at(std::uint16_t port) { return std::bind_front(call, port); }

}  // namespace tickwire::agones
