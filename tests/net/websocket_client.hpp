#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/net/socket_client.hpp"

namespace tickwire::test {

enum class Opcode : std::uint8_t {
  kContinuation = 0,
  kText = 1,
  kBinary = 2,
  kClose = 8,
  kPing = 9,
  kPong = 10
};

/// A client's frame, written from RFC 6455 and not with the server's library.
std::string websocket_frame(std::string_view payload, Opcode opcode = Opcode::kBinary,
                            bool last = true);
/// Each of the `headers` ends in CRLF.
std::string websocket_request(const std::string& headers = "Host: localhost\r\n");

/// A viewer on /ws. What it sends must be framed by the caller.
class WebSocketClient : public SocketClient {
 public:
  /// Waits for the answer to the handshake.
  explicit WebSocketClient(std::uint16_t port, const std::string& request = websocket_request());

  std::string response;
  std::vector<std::pair<Opcode, std::string>> control_frames;

 private:
  void take(std::string_view bytes) override;

  std::string unread_;
};

}  // namespace tickwire::test
