#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct wslay_frame_iocb;

namespace tickwire {

/// One end of an open WebSocket, as a stream of bytes and without the socket. No call waits.
/// It answers pings and closes, and gathers no message, since the game's protocol frames its own.
class WebSocket {
 public:
  enum Role : std::uint8_t { kServer, kClient };

  explicit WebSocket(Role role);
  WebSocket(WebSocket&&) noexcept;
  ~WebSocket();

  /// Takes the next piece of payload out of the bytes; call it until there is none. A frame with
  /// no payload for the caller gives an empty piece. It lasts until the thread's next `next`.
  std::optional<std::string_view> next(std::string_view& bytes);
  /// Appends one binary message to `wire`, and returns how many of the parts' bytes it holds.
  std::size_t frame(std::span<const std::string_view> parts, std::size_t limit, std::string& wire);
  /// Adds a close to the output, once.
  void close();

  /// Bytes for the socket. The caller removes those that it has taken.
  [[nodiscard]] std::string& output() { return output_; }
  [[nodiscard]] const std::string& output() const { return output_; }
  /// Whether the peer has closed it or broken its rules. The output may hold a last answer.
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] bool got_text() const { return got_text_; }

 private:
  class Codec;

  [[nodiscard]] std::unique_ptr<Codec>& spare_codec() const;
  [[nodiscard]] std::unique_ptr<Codec> borrow_codec() const;
  /// Takes note of a new frame, and returns whether it may come here.
  bool admit(const wslay_frame_iocb& header);
  std::nullopt_t end(std::uint16_t status);
  void send_close(std::uint16_t status);
  void send_control(std::uint8_t opcode, std::string_view payload);
  void write(std::uint8_t opcode, std::span<const std::string_view> parts, std::size_t size,
             std::string& wire);

  std::unique_ptr<Codec> reader_;  // It is kept only while a frame is half read.
  std::string output_;
  Role role_;
  bool in_message_ = false;  // The next data frame must be a continuation.
  bool got_text_ = false;
  bool sent_close_ = false;
  bool ended_ = false;
};

}  // namespace tickwire
