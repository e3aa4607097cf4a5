#include "net/http.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "net/log_throttle.hpp"
#include "net/origins.hpp"
#include "net/site.hpp"
#include "proto/input_error.hpp"

namespace tickwire {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::awaitable;
using asio::use_awaitable;
using Request = http::request<http::string_body>;
using Response = http::response<http::string_body>;

constexpr int kMaxSessions = 1024;
constexpr std::chrono::seconds kTimeout{10};  // For a request, and for each piece of an answer.
constexpr std::uint32_t kMaxRequestPart = 16 << 10;  // For the header, and for the body.
constexpr std::uintmax_t kFilePiece = 64 << 10;
constexpr int kDiskThreads = 2;

}  // namespace

struct HttpService::Shared {
  OriginPolicy origins;
  Site site;
  HttpHandler handler;
  OnUpgrade on_upgrade;
  int sessions = 0;
  LogThrottle log;
  asio::thread_pool disk{kDiskThreads};
};

/// One connection, until it ends or becomes a WebSocket.
class HttpService::Session {
 public:
  static awaitable<void> run(Shared& shared, asio::ip::tcp::socket socket, std::string address) {
    socket.set_option(asio::ip::tcp::no_delay(true));
    Session session(shared, std::move(socket), std::move(address));
    do {
      co_await session.read_request();
      co_await session.answer();
    } while (session.stream_.socket().is_open() && session.request_.keep_alive());
  }

 private:
  Session(Shared& shared, asio::ip::tcp::socket socket, std::string address)
      : shared_(shared), stream_(std::move(socket)), address_(std::move(address)) {}

  awaitable<void> read_request() {
    stream_.expires_after(kTimeout);
    http::request_parser<http::string_body> parser;
    parser.header_limit(kMaxRequestPart);
    parser.body_limit(kMaxRequestPart);
    co_await http::async_read(stream_, buffer_, parser, use_awaitable);
    request_ = parser.release();
  }

  awaitable<void> answer() {
    std::optional<HttpResponse> text = refusal();
    if (!text && path() == "/ws") co_return upgrade();
    if (!text) text = shared_.handler(path());
    if (text) co_return co_await send_text(std::move(*text));

    std::variant<OpenFile, HttpResponse> found;
    co_await on_disk([&] { found = shared_.site.open(path()); });
    if (auto* file = std::get_if<OpenFile>(&found)) co_return co_await send_file(*file);
    co_await send_text(std::get<HttpResponse>(std::move(found)));
  }

  std::optional<HttpResponse> refusal() {
    if (!shared_.origins.allows_host(header(http::field::host))) {
      return forbid("the host name " + quote(header(http::field::host)) +
                    " is not this machine's: if a proxy passes it on, give its origin to "
                    "--allow-origin");
    }
    if (request_.method() != http::verb::get && !is_head()) {
      return HttpResponse{405, "only GET and HEAD are allowed\n"};
    }
    if (path() != "/ws") return std::nullopt;
    if (!page_is_allowed()) {
      return forbid("pages from " + quote(header(http::field::origin)) +
                    " may not connect: name them with --allow-origin");
    }
    if (beast::websocket::is_upgrade(request_)) return std::nullopt;
    return HttpResponse{426, "/ws takes WebSocket connections\n"};
  }

  // A browser shows its page nothing of a failed handshake, so the log has to.
  HttpResponse forbid(const std::string& reason) {
    shared_.log.warn("refused " + address_ + ": " + reason);
    return {403, reason + "\n"};
  }

  void upgrade() {
    // Beast takes the request as text, of which it holds only 1.5 kB: less than cookies can be.
    http::request_header<> essence;
    essence.method(request_.method());
    essence.target("/ws");
    for (const auto field : {http::field::host, http::field::connection, http::field::upgrade,
                             http::field::sec_websocket_key, http::field::sec_websocket_version}) {
      if (request_.count(field) != 0) essence.set(field, request_[field]);
    }
    shared_.on_upgrade(Descriptor(stream_.socket().release()), address_,
                       (std::ostringstream() << essence).str());
  }

  awaitable<void> send_text(HttpResponse text) {
    Response response = start_response(text.status, text.content_type, "no-store");
    if (!text.location.empty()) {
      response.set(http::field::location, text.location.append(target().substr(path().size())));
    }
    response.content_length(text.body.size());
    if (!is_head()) response.body() = std::move(text.body);
    co_await http::async_write(stream_, response, use_awaitable);
  }

  awaitable<void> send_file(OpenFile& file) {
    const bool is_cached = header(http::field::if_none_match) == file.version;
    Response response = start_response(is_cached ? 304 : 200, file.content_type, "no-cache");
    response.set(http::field::etag, file.version);
    response.content_length(file.size);
    co_await http::async_write(stream_, response, use_awaitable);
    if (is_cached || is_head()) co_return;

    std::string piece;
    for (std::uintmax_t left = file.size; left > 0; left -= piece.size()) {
      piece.resize(std::min(left, kFilePiece));
      co_await on_disk([&] { file.stream.read(piece.data(), std::ssize(piece)); });
      if (!file.stream) co_return stream_.close();  // It shrank, and hanging up says so.
      stream_.expires_after(kTimeout);
      co_await asio::async_write(stream_, asio::buffer(piece), use_awaitable);
    }
  }

  Response start_response(unsigned status, std::string_view type, std::string_view caching) {
    Response response;
    response.version(request_.version());
    response.result(status);
    response.set(http::field::allow, "GET, HEAD");
    response.set(http::field::content_type, type);
    response.set("X-Content-Type-Options", "nosniff");
    response.set(http::field::cache_control, caching);
    // A page on a development server needs this to import the client module.
    response.set(http::field::vary, "Origin");
    if (!header(http::field::origin).empty() && page_is_allowed()) {
      response.set(http::field::access_control_allow_origin, header(http::field::origin));
    }
    response.keep_alive(request_.keep_alive());
    stream_.expires_after(kTimeout);
    return response;
  }

  /// Runs the work on another thread, so that a slow disk holds up no game.
  awaitable<void> on_disk(std::function<void()> work) {
    const auto start = [this](auto resume, std::function<void()> job) {
      asio::post(shared_.disk, [job = std::move(job), resume = std::move(resume)]() mutable {
        job();
        asio::post(std::move(resume));
      });
    };
    return asio::async_initiate<decltype(use_awaitable), void()>(start, use_awaitable,
                                                                 std::move(work));
  }

  [[nodiscard]] std::string_view header(http::field field) const { return request_[field]; }
  [[nodiscard]] std::string_view target() const { return request_.target(); }
  [[nodiscard]] std::string_view path() const { return target().substr(0, target().find('?')); }
  [[nodiscard]] bool is_head() const { return request_.method() == http::verb::head; }
  [[nodiscard]] bool page_is_allowed() const {
    return shared_.origins.allows_origin(header(http::field::origin), header(http::field::host));
  }

  Shared& shared_;
  beast::tcp_stream stream_;
  std::string address_;
  beast::flat_buffer buffer_;
  Request request_;
};

HttpService::HttpService(const WebOptions& options, bool loopback, HttpHandler handler,
                         OnUpgrade on_upgrade)
    : shared_(new Shared{.origins = OriginPolicy(options.allowed_origins, loopback),
                         .site = Site(options.user_folder, options.viewer_folder),
                         .handler = std::move(handler),
                         .on_upgrade = std::move(on_upgrade)}) {}

HttpService::~HttpService() = default;

void HttpService::serve(asio::ip::tcp::socket socket, std::string address) {
  if (shared_->sessions >= kMaxSessions) return;
  ++shared_->sessions;
  const auto executor = socket.get_executor();
  asio::co_spawn(executor, Session::run(*shared_, std::move(socket), std::move(address)),
                 [this](const std::exception_ptr& failure) {
                   --shared_->sessions;
                   try {
                     if (failure) std::rethrow_exception(failure);
                   } catch (const boost::system::system_error&) {
                     // The peer hung up, went quiet or does not speak HTTP.
                   }
                 });
}

}  // namespace tickwire
