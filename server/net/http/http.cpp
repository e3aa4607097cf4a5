#include "net/http/http.hpp"

#include <netinet/tcp.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <boost/intrusive/list.hpp>

#include "common/auth/secret.hpp"
#include "common/text/input_error.hpp"
#include "net/http/origins.hpp"
#include "net/http/site.hpp"
#include "net/http/turns.hpp"
#include "net/log_throttle.hpp"
#include "net/os/spare_descriptors.hpp"

namespace tickwire {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace intrusive = boost::intrusive;
using asio::awaitable;
using asio::use_awaitable;
using Request = http::request<http::string_body>;
using Response = http::response<http::string_body>;

// Beyond this the one that has waited longest gives way, so that health checks still get in.
constexpr int kMaxSessions = 1024;
constexpr std::chrono::seconds kTimeout{10};  // For a request, and for each piece of an answer.
constexpr std::uint32_t kMaxRequestPart = 16 << 10;  // For the header, and for the body.
constexpr std::size_t kMaxWireBytes = 64 << 10;  // With what frames them: chunks and TLS records.
constexpr int kMaxFields = 100;                  // Each takes some 70 bytes, however short it is.
constexpr std::uintmax_t kFilePiece = 64 << 10;
constexpr int kDiskThreads = 2;
// What the kernel may hold unsent. It would take megabytes for each download that nobody reads.
constexpr int kMaxUnsent = 128 << 10;
// The handler runs between the game's sweeps, so a flood of requests would make gaps in every room.
constexpr std::chrono::microseconds kTurn{500};
constexpr std::chrono::milliseconds kMetricsTurn{5};
constexpr auto kLongestQueue = 2 * kMaxSessions * kTurn;

/// What a session may be waiting on. They are listed in the order of when each last got anywhere.
struct Waiting : intrusive::list_base_hook<intrusive::link_mode<intrusive::auto_unlink>> {
  Waiting(beast::tcp_stream& its_stream, asio::steady_timer& its_turn)
      : stream(its_stream), turn(its_turn) {}

  beast::tcp_stream& stream;
  asio::steady_timer& turn;
};

template <class Message>
std::string text_of(const Message& message) {
  return (std::ostringstream() << message).str();
}

asio::ip::tcp::socket adopt(asio::io_context& io, Descriptor& descriptor) {
  // The family matters only to a socket that is yet to be bound or connected.
  asio::ip::tcp::socket socket(io, asio::ip::tcp::v4(), descriptor.get());
  descriptor.release();
  socket.set_option(asio::ip::tcp::no_delay(true));
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMaxUnsent,
             sizeof kMaxUnsent);
  return socket;
}

/// Runs the work on another thread, and comes back.
awaitable<void> run_on(asio::any_io_executor other, std::function<void()> work) {
  const auto start = [](auto resume, const asio::any_io_executor& there,
                        std::function<void()> job) {
    asio::post(there, [job = std::move(job), resume = std::move(resume)]() mutable {
      job();
      asio::post(std::move(resume));
    });
  };
  return asio::async_initiate<decltype(use_awaitable), void()>(start, use_awaitable,
                                                               std::move(other), std::move(work));
}

}  // namespace

struct HttpService::Shared {
  asio::io_context& game;
  OriginPolicy origins;
  Site site;
  HttpHandler handler;
  OnUpgrade on_upgrade;
  bool tls;
  std::optional<std::string> metrics_token;
  int sessions = 0;
  Turns turns{kTurn, kLongestQueue};
  Turns metrics_turns{kMetricsTurn, kLongestQueue};
  intrusive::list<Waiting, intrusive::constant_time_size<false>> waiting;
  LogThrottle log;
  asio::thread_pool disk{kDiskThreads};
};

/// One connection, until it ends or becomes a WebSocket.
class HttpService::Session {
 public:
  static awaitable<void> run(Shared& shared, asio::io_context& io, Arrival arrival) {
    Session session(shared, io, std::move(arrival));
    for (bool goes_on = true, is_first = true; goes_on; is_first = false) {
      if (!co_await session.read_request()) co_return;
      const bool is_urgent = is_first && (session.is_probe() || session.path() == "/ws");
      if (!is_urgent) co_await session.take_turn();
      co_await session.answer();
      if (!session.stream_.socket().is_open()) co_return;
      goes_on = session.request_.keep_alive();
    }
    if (session.tls_) session.tls_->close();
    co_await session.write({});
  }

 private:
  Session(Shared& shared, asio::io_context& io, Arrival arrival)
      : shared_(shared),
        stream_(adopt(io, arrival.socket)),
        address_(std::move(arrival.address)),
        tls_(std::move(arrival.tls)) {}

  void start_waiting() {
    stream_.expires_after(kTimeout);
    waiting_.unlink();
    shared_.waiting.push_back(waiting_);
  }

  /// Throws if the queue is too long, as sessions that have given way still hold places in it.
  awaitable<void> take_turn() {
    Turns& turns =
        path() == "/metrics" && may_read_metrics() ? shared_.metrics_turns : shared_.turns;
    const auto turn = turns.take(std::chrono::steady_clock::now());
    if (!turn) throw boost::system::system_error(asio::error::timed_out);
    turn_.expires_at(*turn);
    co_await turn_.async_wait(use_awaitable);
  }

  /// Returns false if no more are to come.
  awaitable<bool> read_request() {
    start_waiting();
    wire_bytes_ = 0;
    http::request_parser<http::string_body> parser;
    parser.header_limit(kMaxRequestPart);
    parser.body_limit(kMaxRequestPart);
    for (bool starved = unread_.empty(); !parser.is_done();) {
      if (starved) co_await read();
      if (!tls_ && starts_like_tls(unread_)) {
        co_await send_text(refuse(400, kHasNoTls));
        co_return false;
      }
      beast::error_code error;
      const std::size_t used = parser.put(asio::buffer(unread_), error);
      unread_.erase(0, used);
      starved = error == http::error::need_more || unread_.empty();
      if (error && error != http::error::need_more) co_return false;
      if (starved && unread_.size() > kMaxRequestPart) co_return false;
      if (std::distance(parser.get().begin(), parser.get().end()) > kMaxFields) co_return false;
    }
    request_ = parser.release();
    co_return true;
  }

  awaitable<void> read() {
    std::array<char, 4 << 10> bytes;
    for (const std::size_t before = unread_.size(); unread_.size() == before;) {
      const std::size_t count =
          co_await stream_.async_read_some(asio::buffer(bytes), use_awaitable);
      wire_bytes_ += count;
      if (wire_bytes_ > kMaxWireBytes) throw boost::system::system_error(asio::error::message_size);
      if (!tls_) unread_.append(bytes.data(), count);
      if (tls_) tls_->receive({bytes.data(), count}, unread_);
      if (tls_ && tls_->closed() && unread_.size() == before) throw TlsError("closed");
    }
  }

  awaitable<void> write(std::string_view bytes) {
    start_waiting();
    if (tls_) {
      tls_->send(bytes);
      bytes = tls_->output();
    }
    co_await asio::async_write(stream_, asio::buffer(bytes), use_awaitable);
    if (tls_) tls_->output().clear();
  }

  awaitable<void> answer() {
    std::optional<HttpResponse> text = refusal();
    if (!text && path() == "/ws") co_return co_await upgrade();
    if (!text) co_await in_game([&] { text = shared_.handler(path()); });
    if (text) co_return co_await send_text(std::move(*text));

    std::variant<OpenFile, HttpResponse> found = HttpResponse{503, "too many files are open\n"};
    co_await on_disk([&] {
      if (has_descriptor_to_spare()) found = shared_.site.open(path());
    });
    if (auto* file = std::get_if<OpenFile>(&found)) co_return co_await send_file(*file);
    co_await send_text(std::get<HttpResponse>(std::move(found)));
  }

  std::optional<HttpResponse> refusal() {
    // A probe knows neither the certificate's name nor its authority, and is told no secret.
    if (shared_.tls && !tls_ && !is_probe()) {
      return refuse(400, "this port speaks TLS: use https:// or wss://");
    }
    if (!shared_.origins.allows_host(header(http::field::host))) {
      return refuse(403, "the host name " + quote(header(http::field::host)) +
                             " is not this machine's: if a proxy passes it on, give its origin to "
                             "--allow-origin");
    }
    if (request_.method() != http::verb::get && !is_head()) {
      return HttpResponse{405, "only GET and HEAD are allowed\n"};
    }
    if (path() == "/metrics" && !may_read_metrics()) {
      return HttpResponse{401, "/metrics needs TICKWIRE_METRICS_TOKEN as a bearer token\n"};
    }
    if (path() != "/ws") return std::nullopt;
    if (!page_is_allowed()) {
      return refuse(403, "pages from " + quote(header(http::field::origin)) +
                             " may not connect: name them with --allow-origin");
    }
    if (beast::websocket::is_upgrade(request_)) return std::nullopt;
    return HttpResponse{426, "/ws takes WebSocket connections\n"};
  }

  [[nodiscard]] bool may_read_metrics() const {
    constexpr std::string_view kScheme = "bearer ";
    const std::string_view given = header(http::field::authorization);
    return !shared_.metrics_token ||
           (boost::istarts_with(given, kScheme) &&
            matches_in_constant_time(given.substr(kScheme.size()), *shared_.metrics_token));
  }

  // A browser shows its page nothing of a failed handshake, so the log has to.
  HttpResponse refuse(unsigned status, const std::string& reason) {
    shared_.log.warn("refused " + address_ + ": " + reason);
    return {status, reason + "\n"};
  }

  awaitable<void> upgrade() {
    // Beast takes the request as text, of which it holds only 1.5 kB: less than cookies can be.
    http::request_header<> essence;
    essence.method(request_.method());
    essence.target("/ws");
    for (const auto field : {http::field::host, http::field::connection, http::field::upgrade,
                             http::field::sec_websocket_key, http::field::sec_websocket_version}) {
      if (request_.count(field) != 0) essence.set(field, request_[field]);
    }
    const std::string request = text_of(essence);
    Arrival arrival{Descriptor(stream_.socket().release()), address_, std::move(tls_)};
    co_await in_game([&] { shared_.on_upgrade(std::move(arrival), request); });
  }

  awaitable<void> send_text(HttpResponse text) {
    Response response = start_response(text.status, text.content_type, "no-store");
    if (!text.location.empty()) {
      response.set(http::field::location, text.location.append(target().substr(path().size())));
    }
    if (text.status == 401) response.set(http::field::www_authenticate, "Bearer");
    response.content_length(text.body.size());
    if (!is_head()) response.body() = std::move(text.body);
    co_await write(text_of(response));
  }

  awaitable<void> send_file(OpenFile& file) {
    const bool is_cached = header(http::field::if_none_match) == file.version;
    Response response = start_response(is_cached ? 304 : 200, file.content_type, "no-cache");
    response.set(http::field::etag, file.version);
    response.content_length(file.size);
    co_await write(text_of(response));
    if (is_cached || is_head()) co_return;

    std::string piece;
    for (std::uintmax_t left = file.size; left > 0; left -= piece.size()) {
      piece.resize(std::min(left, kFilePiece));
      co_await on_disk([&] { file.stream.read(piece.data(), std::ssize(piece)); });
      if (!file.stream) co_return stream_.close();  // It shrank, and hanging up says so.
      co_await write(piece);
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
    return response;
  }

  awaitable<void> in_game(std::function<void()> work) {
    return run_on(shared_.game.get_executor(), std::move(work));
  }

  /// So that a slow disk holds up no health check.
  awaitable<void> on_disk(std::function<void()> work) {
    return run_on(shared_.disk.get_executor(), std::move(work));
  }

  [[nodiscard]] std::string_view header(http::field field) const { return request_[field]; }
  [[nodiscard]] std::string_view target() const { return request_.target(); }
  [[nodiscard]] std::string_view path() const { return target().substr(0, target().find('?')); }
  [[nodiscard]] bool is_probe() const { return path() == "/healthz" || path() == "/readyz"; }
  [[nodiscard]] bool is_head() const { return request_.method() == http::verb::head; }
  [[nodiscard]] bool page_is_allowed() const {
    return shared_.origins.allows_origin(header(http::field::origin), header(http::field::host));
  }

  Shared& shared_;
  beast::tcp_stream stream_;
  std::string address_;
  std::unique_ptr<Tls> tls_;
  asio::steady_timer turn_{stream_.get_executor()};
  Waiting waiting_{stream_, turn_};
  std::string unread_;
  std::size_t wire_bytes_ = 0;  // Of this request.
  Request request_;
};

HttpService::HttpService(asio::io_context& game, const WebOptions& options, Port port,
                         HttpHandler handler, OnUpgrade on_upgrade)
    : shared_(new Shared{.game = game,
                         .origins = OriginPolicy(options.allowed_origins, port.loopback),
                         .site = Site(options.user_folder, options.viewer_folder),
                         .handler = std::move(handler),
                         .on_upgrade = std::move(on_upgrade),
                         .tls = port.tls,
                         .metrics_token = options.metrics_token}) {}

HttpService::~HttpService() = default;

void HttpService::serve(asio::io_context& io, Arrival arrival) {
  if (++shared_->sessions > kMaxSessions && !shared_->waiting.empty()) {
    shared_->waiting.front().stream.close();
    shared_->waiting.front().turn.cancel();
    shared_->waiting.pop_front();
  }
  asio::co_spawn(io, Session::run(*shared_, io, std::move(arrival)),
                 [this](const std::exception_ptr& failure) {
                   --shared_->sessions;
                   try {
                     if (failure) std::rethrow_exception(failure);
                   } catch (const boost::system::system_error&) {
                     // The peer hung up, went quiet or does not speak HTTP.
                   } catch (const TlsError&) {
                     // The same, of TLS.
                   } catch (const std::exception& error) {
                     shared_->log.warn(std::string("an HTTP request failed: ") + error.what());
                   }
                 });
}

}  // namespace tickwire
