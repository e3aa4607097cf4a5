#include "tests/net/websocket_client.hpp"

namespace tickwire::test {

std::string websocket_frame(std::string_view payload, Opcode opcode, bool last) {
  const std::size_t size = payload.size();
  const int length_bytes = size < 126 ? 0 : size < 65'536 ? 2 : 8;
  std::string frame{static_cast<char>((last ? 0x80 : 0) | static_cast<int>(opcode)),
                    static_cast<char>(0x80 | (size < 126          ? size
                                              : length_bytes == 2 ? 126
                                                                  : 127))};
  for (int i = length_bytes - 1; i >= 0; --i) frame += static_cast<char>(size >> (8 * i));
  const std::string_view mask = "mask";
  frame += mask;
  for (std::size_t i = 0; i < size; ++i) frame += static_cast<char>(payload[i] ^ mask[i % 4]);
  return frame;
}

std::string websocket_request(const std::string& headers) {
  return "GET /ws HTTP/1.1\r\n" + headers +
         "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
         "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";
}

WebSocketClient::WebSocketClient(std::uint16_t port, const std::string& request)
    : SocketClient(port, request) {
  while (response.find("\r\n\r\n") == std::string::npos) {
    const std::string bytes = read();
    if (bytes.empty()) break;
    response += bytes;
  }
}

void WebSocketClient::take(std::string_view bytes) {
  unread_ += bytes;
  const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(unread_[i]); };
  while (unread_.size() >= 2) {
    const std::size_t start = byte(1) < 126 ? 2 : byte(1) == 126 ? 4 : 10;
    if (unread_.size() < start) return;
    std::size_t size = start == 2 ? byte(1) : 0;
    for (std::size_t i = 2; i < start; ++i) size = size << 8 | byte(i);
    if (unread_.size() < start + size) return;
    const auto opcode = static_cast<Opcode>(byte(0) & 0x0F);
    const std::string payload = unread_.substr(start, size);
    unread_.erase(0, start + size);
    if (opcode == Opcode::kBinary) {
      receive(payload);
    } else {
      control_frames.emplace_back(opcode, payload);
    }
  }
}

}  // namespace tickwire::test
