#include "net/http.hpp"

#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace tickwire {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using Request = http::request<http::string_body>;
using Response = http::response<http::string_body>;

constexpr int kMaxSessions = 256;
constexpr std::chrono::seconds kRequestTimeout{10};
constexpr std::uint32_t kMaxRequestPart = 16 << 10;  // For the header, and for the body.

Response respond(const Request& request, const HttpHandler& handler) {
  const bool head = request.method() == http::verb::head;
  const std::string_view target = request.target();
  HttpResponse answer = head || request.method() == http::verb::get
                            ? handler(target.substr(0, target.find('?')))
                            : HttpResponse{405, "only GET and HEAD are allowed\n"};
  Response response;
  response.version(request.version());
  response.result(answer.status);
  response.set(http::field::allow, "GET, HEAD");
  response.set(http::field::content_type, answer.content_type);
  response.set(http::field::cache_control, "no-store");
  response.keep_alive(request.keep_alive());
  response.content_length(answer.body.size());
  if (!head) response.body() = std::move(answer.body);
  return response;
}

asio::awaitable<void> run_session(asio::ip::tcp::socket socket, const HttpHandler& handler) {
  socket.set_option(asio::ip::tcp::no_delay(true));
  beast::tcp_stream stream(std::move(socket));
  beast::flat_buffer buffer;
  for (bool more = true; more;) {
    stream.expires_after(kRequestTimeout);
    http::request_parser<http::string_body> parser;
    parser.header_limit(kMaxRequestPart);
    parser.body_limit(kMaxRequestPart);
    co_await http::async_read(stream, buffer, parser, asio::use_awaitable);
    const Response response = respond(parser.get(), handler);
    co_await http::async_write(stream, response, asio::use_awaitable);
    more = response.keep_alive();
  }
}

}  // namespace

void HttpService::serve(asio::ip::tcp::socket socket) {
  if (sessions_ >= kMaxSessions) return;
  ++sessions_;
  const auto executor = socket.get_executor();
  asio::co_spawn(executor, run_session(std::move(socket), handler_),
                 [this](const std::exception_ptr& failure) {
                   --sessions_;
                   try {
                     if (failure) std::rethrow_exception(failure);
                   } catch (const boost::system::system_error&) {
                     // The peer hung up, went quiet or does not speak HTTP.
                   }
                 });
}

}  // namespace tickwire
