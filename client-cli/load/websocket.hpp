#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

namespace tickwire::cli {

/// A bot's end of a WebSocket, without the socket. It copies no payload and keeps no buffer for
/// any, so that a bot on it stays about as light as one on TCP.
class WebSocketClient {
 public:
  /// Puts its request in `outgoing`.
  WebSocketClient(const std::string& host, unsigned seed);

  /// Takes the next piece of payload out of the bytes. It is empty once they are used up.
  /// Throws Closed.
  std::string_view next(std::string_view& bytes);
  /// Moves the payload into `outgoing`, unless the server has yet to agree to the upgrade.
  void send(std::string& payload);
  /// Bytes for the server. The caller removes those that it has taken.
  [[nodiscard]] std::string& outgoing() { return outgoing_; }

 private:
  void read_response(std::string_view& bytes);
  void read_header(std::string_view& bytes);
  void read_control(std::string_view& bytes);
  void append_frame(std::uint8_t opcode, std::string_view payload);

  bool open_ = false;
  std::string partial_;  // Of the response, a frame's header or a control frame's payload.
  std::uint8_t opcode_ = 0;
  std::uint64_t remaining_ = 0;  // Of the frame's payload.
  std::string outgoing_;
  std::minstd_rand masks_;
};

}  // namespace tickwire::cli
