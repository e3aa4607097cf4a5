#include "net/http/http.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/asio/append.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "common/auth/secret.hpp"
#include "common/text/input_error.hpp"
#include "net/http/connection.hpp"
#include "net/http/gzip_cache.hpp"
#include "net/http/negotiation.hpp"
#include "net/http/origins.hpp"
#include "net/http/site.hpp"
#include "net/http/turns.hpp"
#include "net/log_throttle.hpp"
#include "net/os/priority.hpp"
#include "net/os/spare_descriptors.hpp"

namespace tickwire {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::awaitable;
using Response = http::response<http::string_body>;

// Beyond this the one that has waited longest gives way, so that health checks still get in.
constexpr int kMaxSessions = 1024;
constexpr std::uint64_t kFilePiece = 64 << 10;
constexpr int kDiskThreads = 2;
constexpr std::size_t kGzipCapacity = 64 << 20;
// The handler runs between the game's sweeps, so a flood of requests would make gaps in every room.
constexpr std::chrono::microseconds kTurn{500};
constexpr std::chrono::milliseconds kMetricsTurn{5};
constexpr auto kLongestQueue = 2 * kMaxSessions * kTurn;
constexpr const char* kMethods = "GET, HEAD, OPTIONS";

/// Runs the work on another thread, and comes back. It throws here what the work threw there.
awaitable<void> run_on(asio::any_io_executor other, std::function<void()> work) {
  const auto start = [](auto resume, const asio::any_io_executor& there,
                        std::function<void()> job) {
    asio::post(there, [job = std::move(job), resume = std::move(resume)]() mutable {
      std::exception_ptr failure;
      try {
        job();
      } catch (...) {
        failure = std::current_exception();
      }
      asio::post(asio::append(std::move(resume), failure));
    });
  };
  return asio::async_initiate<decltype(asio::use_awaitable), void(std::exception_ptr)>(
      start, asio::use_awaitable, std::move(other), std::move(work));
}

/// The server's proof that it has understood a WebSocket's handshake (RFC 6455, 4.2.2).
std::string websocket_accept(std::string_view key) {
  const std::string text = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  std::array<unsigned char, 2 * digest.size()> base64{};
  return {base64.data(),
          base64.data() + EVP_EncodeBlock(base64.data(), digest.data(), digest.size())};
}

/// Gives "/a/b" for "a/b/", and nothing for "/".
std::string checked_base_path(const std::string& given) {
  const std::string inner = boost::trim_copy_if(given, boost::is_any_of("/"));
  if (has_dotted_part(inner) ||
      !boost::all(inner, boost::is_alnum() || boost::is_any_of("/-._~"))) {
    throw InputError("--base-path " + quote(given),
                     "must be a path of letters, digits and - . _ ~, such as /game");
  }
  return inner.empty() ? "" : "/" + inner;
}

}  // namespace

struct HttpService::Shared {
  /// It goes on until the loop stops.
  void expire_connections() {
    expiry.expires_after(timeouts.request / 10);
    expiry.async_wait([this](const boost::system::error_code&) {
      const auto now = HttpConnection::Clock::now();
      const bool has_patience = connections.empty() || has_descriptor_to_spare();
      for (HttpConnection& connection : connections) connection.expire(now, has_patience);
      expire_connections();
    });
  }

  asio::io_context& io;
  asio::io_context& game;
  OriginPolicy origins;
  Site site;
  std::string base_path;
  HttpHandler handler;
  OnUpgrade on_upgrade;
  bool tls;
  std::optional<std::string> metrics_token;
  HttpTimeouts timeouts;
  int sessions = 0;
  Turns turns{kTurn, kLongestQueue};
  Turns metrics_turns{kMetricsTurn, kLongestQueue};
  HttpConnection::List connections;
  asio::steady_timer expiry{io};
  LogThrottle log;
  GzipCache gzip{kGzipCapacity};
  asio::thread_pool disk{kDiskThreads};  // A slow disk must hold up no health check.
  asio::thread_pool compressor{1};       // A large file must hold up no other.
};

/// Answers the requests of one connection, until it ends or becomes a WebSocket.
class HttpService::Session {
 public:
  static awaitable<void> run(Shared& shared, Arrival arrival) {
    Session session(shared, std::move(arrival));
    for (bool is_first = true; session.connection_.is_open(); is_first = false) {
      auto next = co_await session.connection_.read_request();
      if (const auto* refusal = std::get_if<HttpResponse>(&next)) {
        co_return co_await session.refuse_unreadable(*refusal);
      }
      session.request_ = std::get<HttpRequest>(std::move(next));
      const bool is_urgent = is_first && (session.is_probe() || session.is_websocket());
      if (!is_urgent) co_await session.take_turn();
      co_await session.answer();
      if (!session.request_.keep_alive()) co_return co_await session.connection_.finish();
    }
  }

 private:
  Session(Shared& shared, Arrival arrival)
      : shared_(shared),
        connection_(shared.io, std::move(arrival), shared.connections, shared.timeouts) {}

  /// Throws if the queue is too long, as sessions that have given way still hold places in it.
  awaitable<void> take_turn() {
    Turns& turns =
        path() == "/metrics" && may_read_metrics() ? shared_.metrics_turns : shared_.turns;
    const auto turn = turns.take(std::chrono::steady_clock::now());
    if (!turn) throw boost::system::system_error(asio::error::timed_out);
    return connection_.sleep_until(*turn);
  }

  awaitable<void> refuse_unreadable(HttpResponse refusal) {
    request_ = {};
    request_.keep_alive(false);
    co_await send_text(refuse(refusal.status, refusal.body));
    co_await connection_.finish();
    co_await connection_.linger();
  }

  awaitable<void> answer() {
    std::optional<HttpResponse> text = answer_at_once();
    if (!text && is_websocket()) co_return co_await upgrade();
    if (!text) co_await in_game([&] { text = shared_.handler(path()); });
    if (text) co_return co_await send_text(std::move(*text));

    std::variant<OpenFile, HttpResponse> found = HttpResponse{503, "too many files are open\n"};
    co_await on_disk([&] {
      if (has_descriptor_to_spare()) found = shared_.site.open(path());
    });
    if (auto* file = std::get_if<OpenFile>(&found)) co_return co_await send_file(*file);
    co_await send_text(std::get<HttpResponse>(std::move(found)));
  }

  /// These are the answers that need neither the game nor the disk, and most are refusals.
  std::optional<HttpResponse> answer_at_once() {
    // A probe knows neither the certificate's name nor its authority, and is told no secret.
    if (shared_.tls && !connection_.has_tls() && !is_probe()) {
      return refuse(400, "this port speaks TLS: use https:// or wss://");
    }
    if (!shared_.origins.allows_host(header(http::field::host))) {
      return refuse(403, "the host name " + quote(header(http::field::host)) +
                             " is not this machine's: if a proxy passes it on, give its origin to "
                             "--allow-origin");
    }
    // HAProxy checks health with OPTIONS, so a probe must tell the truth to that too.
    if (request_.method() == http::verb::options) {
      return is_probe() ? std::nullopt : std::optional(HttpResponse{200});
    }
    if (request_.method() != http::verb::get && !is_head()) {
      return HttpResponse{405, fmt::format("only {} are allowed\n", kMethods)};
    }
    if (path().empty()) return redirect_to_folder(shared_.base_path);
    if (path() == "/metrics" && !may_read_metrics()) {
      return HttpResponse{401, "/metrics needs TICKWIRE_METRICS_TOKEN as a bearer token\n"};
    }
    return is_websocket() ? websocket_refusal() : std::nullopt;
  }

  std::optional<HttpResponse> websocket_refusal() {
    constexpr std::size_t kKeyLength = 24;  // That is 16 bytes in base 64.
    if (!page_is_allowed()) {
      return refuse(403, "pages from " + quote(header(http::field::origin)) +
                             " may not connect: name them with --allow-origin");
    }
    if (!boost::beast::websocket::is_upgrade(request_) ||
        header(http::field::sec_websocket_version) != "13") {
      return refuse(426,
                    "/ws takes WebSocket connections of version 13: a proxy must speak HTTP/1.1, "
                    "and pass on the Upgrade and Connection fields");
    }
    if (header(http::field::host).empty() ||
        header(http::field::sec_websocket_key).size() != kKeyLength) {
      return refuse(400, "a WebSocket's request needs a Host and a Sec-WebSocket-Key");
    }
    return std::nullopt;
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
    shared_.log.warn("refused " + connection_.address() + ": " + reason);
    return {status, reason + "\n"};
  }

  awaitable<void> upgrade() {
    Response response(http::status::switching_protocols, request_.version());
    offer_websocket(response);
    response.set(http::field::sec_websocket_accept,
                 websocket_accept(header(http::field::sec_websocket_key)));
    co_await send(response);
    Arrival arrival = connection_.release();
    co_await in_game([&] { shared_.on_upgrade(std::move(arrival)); });
  }

  static void offer_websocket(Response& response) {
    response.set(http::field::connection, "Upgrade");
    response.set(http::field::upgrade, "websocket");
    response.set(http::field::sec_websocket_version, "13");
  }

  awaitable<void> send_text(HttpResponse text) {
    Response response = start_response(text.status, "no-store");
    response.set(http::field::content_type, text.content_type);
    response.set(http::field::allow, kMethods);
    if (!text.location.empty()) response.set(http::field::location, text.location.append(query()));
    if (text.status == 401) response.set(http::field::www_authenticate, "Bearer");
    if (text.status == 426) offer_websocket(response);
    response.content_length(text.body.size());
    if (!is_head()) response.body() = std::move(text.body);
    co_await send(response);
  }

  awaitable<void> send_file(OpenFile& file) {
    // Players and download managers count a range in the file's own bytes.
    GzipCache::Copy gzipped;
    if (accepts_gzip(request_) && header(http::field::range).empty()) {
      gzipped = co_await compressed(file);
    }
    Representation sent{.size = gzipped ? gzipped->size() : file.size,
                        .etag = fmt::format(R"("{}{}")", file.version, gzipped ? ":gzip" : "")};
    // A date cannot tell two edits within one second apart, so it is given once that has passed.
    if (file.modified < std::time(nullptr)) sent.modified = file.modified;
    const Selection part = select_part(request_, sent);

    Response response = start_response(part.status, "no-cache");
    response.set(http::field::etag, sent.etag);
    if (part.status == 206 || part.status == 416) {
      const std::string range =
          part.size > 0 ? fmt::format("{}-{}", part.first, part.first + part.size - 1) : "*";
      response.set(http::field::content_range, fmt::format("bytes {}/{}", range, sent.size));
    }
    if (part.status != 304) response.content_length(part.size);
    if (part.status == 200 || part.status == 206) {
      response.set(http::field::content_type, file.content_type);
      response.set(http::field::accept_ranges, "bytes");
      if (gzipped) response.set(http::field::content_encoding, "gzip");
      if (sent.modified) response.set(http::field::last_modified, http_date(*sent.modified));
    }
    co_await send(response);
    if (!is_head()) co_await send_body(file, gzipped.get(), part);
  }

  awaitable<GzipCache::Copy> compressed(OpenFile& file) {
    if (shared_.gzip.reserve(file, std::chrono::steady_clock::now())) {
      GzipCache::Copy copy;
      co_await run_on(shared_.compressor.get_executor(), [&] { copy = GzipCache::compress(file); });
      shared_.gzip.store(file, std::move(copy));
    }
    co_return shared_.gzip.find(file);
  }

  awaitable<void> send_body(OpenFile& file, const std::string* gzipped, Selection part) {
    std::string piece;
    for (std::uint64_t at = part.first; at < part.first + part.size; at += piece.size()) {
      piece.resize(std::min(part.first + part.size - at, kFilePiece));
      if (gzipped != nullptr) {
        gzipped->copy(piece.data(), piece.size(), at);
      } else {
        co_await on_disk([&] {
          file.stream.seekg(static_cast<std::streamoff>(at)).read(piece.data(), std::ssize(piece));
        });
        if (!file.stream) co_return connection_.close();  // It shrank, and hanging up says so.
      }
      co_await connection_.write(piece);
    }
  }

  Response start_response(unsigned status, std::string_view caching) {
    Response response(static_cast<http::status>(status), request_.version());
    response.set("X-Content-Type-Options", "nosniff");
    response.set(http::field::cache_control, caching);
    response.set(http::field::vary, "Origin, Accept-Encoding");
    // A page on a development server needs these to import the client module, and to fetch files.
    if (!header(http::field::origin).empty() && page_is_allowed()) {
      response.set(http::field::access_control_allow_origin, header(http::field::origin));
      response.set(http::field::access_control_allow_headers, "*");
      response.set(http::field::access_control_expose_headers, "*");
    }
    return response;
  }

  awaitable<void> send(Response& response) {
    response.set(http::field::date, http_date(std::time(nullptr)));
    response.keep_alive(request_.keep_alive());
    const std::string text = (std::ostringstream() << response).str();
    co_await connection_.write(text);
  }

  awaitable<void> in_game(std::function<void()> work) {
    return run_on(shared_.game.get_executor(), std::move(work));
  }

  awaitable<void> on_disk(std::function<void()> work) {
    return run_on(shared_.disk.get_executor(), std::move(work));
  }

  /// It is without the base path, and so is empty for the base path itself.
  [[nodiscard]] std::string_view path() const {
    std::string_view path = target().substr(0, target().find('?'));
    // A proxy that swaps "/game" for "/" leaves two slashes.
    while (path.starts_with("//")) path.remove_prefix(1);
    const std::string_view below = path.substr(std::min(shared_.base_path.size(), path.size()));
    const bool is_below = path.starts_with(shared_.base_path) && (below.empty() || below[0] == '/');
    return is_below ? below : path;
  }

  /// A page dials "ws" in its own folder, wherever that is.
  [[nodiscard]] bool is_websocket() const {
    return path() == "/ws" || (path().ends_with("/ws") && !header(http::field::upgrade).empty());
  }

  [[nodiscard]] std::string_view query() const {
    return target().substr(std::min(target().find('?'), target().size()));
  }
  [[nodiscard]] std::string_view header(http::field field) const { return request_[field]; }
  [[nodiscard]] std::string_view target() const { return request_.target(); }
  [[nodiscard]] bool is_probe() const { return path() == "/healthz" || path() == "/readyz"; }
  [[nodiscard]] bool is_head() const { return request_.method() == http::verb::head; }
  [[nodiscard]] bool page_is_allowed() const {
    return shared_.origins.allows_origin(header(http::field::origin), header(http::field::host));
  }

  Shared& shared_;
  HttpConnection connection_;
  HttpRequest request_;
};

HttpService::HttpService(asio::io_context& io, asio::io_context& game, const WebOptions& options,
                         Port port, HttpHandler handler, OnUpgrade on_upgrade)
    : shared_(new Shared{.io = io,
                         .game = game,
                         .origins = OriginPolicy(options.allowed_origins, port.loopback),
                         .site = Site(options.user_folder, options.viewer_folder),
                         .base_path = checked_base_path(options.base_path),
                         .handler = std::move(handler),
                         .on_upgrade = std::move(on_upgrade),
                         .tls = port.tls,
                         .metrics_token = options.metrics_token,
                         .timeouts = options.timeouts}) {
  asio::post(shared_->compressor, [] { yield_to_the_game("gzip"); });
  shared_->expire_connections();
}

HttpService::~HttpService() = default;

void HttpService::serve(Arrival arrival) {
  if (++shared_->sessions > kMaxSessions && !shared_->connections.empty()) {
    shared_->connections.front().close();
    shared_->connections.pop_front();
  }
  asio::co_spawn(shared_->io, Session::run(*shared_, std::move(arrival)),
                 [this](const std::exception_ptr& failure) {
                   --shared_->sessions;
                   try {
                     if (failure) std::rethrow_exception(failure);
                   } catch (const boost::system::system_error&) {
                     // The peer hung up or went quiet.
                   } catch (const TlsError&) {
                     // The peer ended its TLS, or broke it.
                   } catch (const std::exception& error) {
                     shared_->log.warn(std::string("an HTTP request failed: ") + error.what());
                   }
                 });
}

}  // namespace tickwire
