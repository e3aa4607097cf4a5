#include "net/game/websocket.hpp"

#include <algorithm>
#include <array>
#include <memory_resource>
#include <utility>
#include <vector>

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/append.hpp>
#include <boost/asio/bind_allocator.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace tickwire {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::system::error_code;

// Bounds the copy that a client holds while its socket is full.
constexpr std::size_t kMaxMessage = 32 << 10;
// A page sees only whole messages, and times its link from the welcome to the last definition.
constexpr std::size_t kMaxFirstMessage = 1200;  // It fits one packet.

/// What all the WebSockets of a thread share. Each call leaves nothing behind in it.
struct Scratch {
  std::pmr::unsynchronized_pool_resource reads;  // Each message begins a new one.
  asio::io_context steps{1};                     // Those that Beast puts off.
  asio::executor_work_guard<asio::io_context::executor_type> keep_open{steps.get_executor()};
  std::array<char, 16 << 10> piece{};
  std::string payload;
};

Scratch& scratch() {
  thread_local const auto instance = std::make_unique<Scratch>();
  return *instance;
}

/// Stands in for the socket under Beast. Writes gather in a string, and a read waits for `feed`.
class Pipe {
 public:
  using executor_type = asio::io_context::executor_type;
  static executor_type get_executor() { return scratch().steps.get_executor(); }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers) {
    const std::size_t start = output.size();
    for (const asio::const_buffer part : beast::buffers_range_ref(buffers)) {
      output.append(static_cast<const char*>(part.data()), part.size());
    }
    return output.size() - start;
  }

  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, error_code& error) {
    error = {};
    return write_some(buffers);
  }

  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    asio::post(get_executor(), asio::append(std::move(handler), error_code(), write_some(buffers)));
  }

  // Only the handshake reads this way, and it is given its whole request.
  template <class Buffers>
  static std::size_t read_some(const Buffers&, error_code& error) {
    error = asio::error::eof;
    return 0;
  }
  template <class Buffers>
  std::size_t read_some(const Buffers&);

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    target_ = beast::buffers_front(buffers);
    Reader(std::move(handler)).swap(reader_);  // Its assignment recurses for ever in Boost 1.81.
  }

  [[nodiscard]] bool is_read() const { return static_cast<bool>(reader_); }

  /// Completes the waiting read from the front of `bytes`.
  void feed(std::string_view& bytes) {
    const std::size_t count = asio::buffer_copy(target_, asio::buffer(bytes));
    bytes.remove_prefix(count);
    Reader(std::move(reader_))(error_code(), count);
  }

  std::string output;

 private:
  using Reader = asio::any_completion_handler<void(error_code, std::size_t)>;

  asio::mutable_buffer target_;
  Reader reader_;
};

// Beast's names for hanging up, which is left to whoever holds the real socket.
void beast_close_socket(Pipe&) {}

template <class Handler>
void async_teardown(beast::role_type, Pipe&, Handler handler) {
  asio::post(Pipe::get_executor(), asio::append(std::move(handler), error_code()));
}

}  // namespace

class WebSocket::State {
 public:
  explicit State(std::string_view request) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(0);  // Nothing is gathered here, and the protocol has its own limits.
    error_code error;
    stream_.accept(asio::buffer(request), error);
    ended = error.failed();
    if (!ended) read();
  }

  Pipe& pipe() { return stream_.next_layer(); }

  std::size_t receive(std::string_view bytes) {
    std::size_t steps = 0;
    while (!ended && !bytes.empty() && pipe().is_read()) {
      pipe().feed(bytes);
      // Polling is a system call, and the usual read, of one whole message, puts nothing off.
      if (closing_ || !pipe().is_read()) steps += scratch().steps.poll();
    }
    return steps;
  }

  void send(const std::vector<asio::const_buffer>& parts) {
    error_code ignored;  // Only a stream that has ended fails.
    stream_.write(std::span(parts), ignored);
  }

  void close() {
    if (ended || std::exchange(closing_, true)) return;
    stream_.async_close(beast::websocket::close_code::normal, [](const error_code&) {});
    scratch().steps.poll();
  }

  bool ended = false;
  bool got_text = false;
  bool has_sent = false;

 private:
  void read() {
    const auto on_read = [this](const error_code& error, std::size_t count) {
      ended = error.failed();
      if (ended) return;
      got_text |= stream_.got_text();
      scratch().payload.append(scratch().piece.data(), count);
      read();
    };
    stream_.async_read_some(
        asio::buffer(scratch().piece),
        asio::bind_allocator(std::pmr::polymorphic_allocator<>(&scratch().reads), on_read));
  }

  beast::websocket::stream<Pipe, false> stream_;  // Frames are too small and dense to deflate.
  bool closing_ = false;
};

WebSocket::WebSocket(std::string_view request) : state_(std::make_unique<State>(request)) {}

WebSocket::~WebSocket() = default;

WebSocket::Received WebSocket::receive(std::string_view bytes) {
  scratch().payload.clear();
  const std::size_t steps = state_->receive(bytes);
  return {scratch().payload, steps};
}

std::size_t WebSocket::send(std::span<const std::string_view> parts, std::size_t limit) {
  limit = std::min(limit, std::exchange(state_->has_sent, true) ? kMaxMessage : kMaxFirstMessage);
  thread_local std::vector<asio::const_buffer> taken;
  taken.clear();
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    size += taken.emplace_back(asio::buffer(part, limit - size)).size();
  }
  state_->send(taken);
  return size;
}

void WebSocket::close() { state_->close(); }

std::string& WebSocket::output() const { return state_->pipe().output; }
bool WebSocket::ended() const { return state_->ended; }
bool WebSocket::got_text() const { return state_->got_text; }

}  // namespace tickwire
