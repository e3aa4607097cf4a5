#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tickwire {

/// The server's end of a WebSocket, without the socket: bytes go in and out, and no call waits.
/// That lets its client join the same sweeps as those on plain TCP. It stays on one thread, but for
/// `send`, `output` and `ended`.
class WebSocket {
 public:
  /// Answers the HTTP request, in `output`. If that is no valid upgrade, it has ended at once.
  explicit WebSocket(std::string_view request);
  ~WebSocket();

  struct Received {
    std::string_view payload;  // It lasts until the next call on any WebSocket.
    std::size_t extra_steps;   // A lone message takes none; pings and bursts of tiny ones do.
  };

  /// Takes bytes from the socket. Pings and closes are answered.
  Received receive(std::string_view bytes);
  /// Adds one binary message to the output, and returns how many of the bytes it took.
  std::size_t send(std::span<const std::string_view> parts, std::size_t limit);
  /// Adds a close to the output, once.
  void close();

  /// Bytes for the socket. The caller removes those that it has taken.
  [[nodiscard]] std::string& output() const;

  /// Whether the peer has closed it or broken its rules. The output may hold a last answer.
  [[nodiscard]] bool ended() const;
  [[nodiscard]] bool got_text() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire
