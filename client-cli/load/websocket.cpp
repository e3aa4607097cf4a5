#include "client-cli/load/websocket.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "tickwire/session.hpp"

namespace tickwire::cli {
namespace {

using client::Closed;

// RFC 6455, section 5.2.
enum Opcode : std::uint8_t { kBinary = 2, kClose = 8, kPing = 9, kPong = 10 };
constexpr std::uint8_t kTopBit = 0x80;  // Marks a final frame, and then a masked one.
constexpr std::uint8_t kTwoByteLength = 126;
constexpr std::uint8_t kEightByteLength = 127;

constexpr std::size_t kLongestResponse = 16 << 10;
constexpr std::size_t kLargestFrame = 0xFFFF;

std::string_view take(std::string_view& bytes, std::uint64_t most) {
  const std::string_view taken = bytes.substr(0, most);
  bytes.remove_prefix(taken.size());
  return taken;
}

}  // namespace

WebSocketClient::WebSocketClient(const std::string& host, unsigned seed)
    : outgoing_(fmt::format("GET /ws HTTP/1.1\r\nHost: {}\r\nConnection: Upgrade\r\n"
                            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                            "Sec-WebSocket-Key: {:021}A==\r\n\r\n",
                            host, seed)),
      masks_(seed) {}

std::string_view WebSocketClient::next(std::string_view& bytes) {
  while (!bytes.empty()) {
    if (!open_) {
      read_response(bytes);
    } else if (remaining_ == 0) {
      read_header(bytes);
    } else if (opcode_ >= kClose) {
      read_control(bytes);
    } else {
      const std::string_view payload = take(bytes, remaining_);
      remaining_ -= payload.size();
      return payload;
    }
  }
  return {};
}

void WebSocketClient::send(std::string& payload) {
  if (!open_) return;
  for (std::string_view rest = payload; !rest.empty();) {
    append_frame(kBinary, take(rest, kLargestFrame));
  }
  payload.clear();
}

void WebSocketClient::read_response(std::string_view& bytes) {
  partial_ += take(bytes, 1);
  if (!partial_.ends_with("\r\n\r\n") && partial_.size() < kLongestResponse) return;
  if (!partial_.starts_with("HTTP/1.1 101")) {
    throw Closed(fmt::format("the WebSocket was refused: {:.80}",
                             client::printable(partial_.substr(0, partial_.find('\r')))));
  }
  partial_ = std::string();
  open_ = true;
}

void WebSocketClient::read_header(std::string_view& bytes) {
  partial_ += take(bytes, 1);
  if (partial_.size() < 2) return;
  const std::uint8_t length = partial_[1] & ~kTopBit;
  const std::size_t extra = length == kEightByteLength ? 8 : length == kTwoByteLength ? 2 : 0;
  if (partial_.size() < 2 + extra) return;

  opcode_ = partial_[0] & 0x0F;
  remaining_ = extra == 0 ? length : 0;
  for (const char byte : std::string_view(partial_).substr(2)) {
    remaining_ = remaining_ << 8 | static_cast<std::uint8_t>(byte);
  }
  partial_.clear();
  if (opcode_ == kClose || (opcode_ > kClose && extra > 0)) throw Closed("the server went away");
  if (opcode_ == kPing && remaining_ == 0) append_frame(kPong, "");
}

void WebSocketClient::read_control(std::string_view& bytes) {
  const std::string_view part = take(bytes, remaining_);
  partial_ += part;
  remaining_ -= part.size();
  if (remaining_ > 0) return;
  if (opcode_ == kPing) append_frame(kPong, partial_);
  partial_.clear();
}

void WebSocketClient::append_frame(std::uint8_t opcode, std::string_view payload) {
  const auto append = [this](std::size_t byte) { outgoing_ += static_cast<char>(byte); };
  append(kTopBit | opcode);
  append(kTopBit | std::min<std::size_t>(payload.size(), kTwoByteLength));
  if (payload.size() >= kTwoByteLength) {
    append(payload.size() >> 8);
    append(payload.size());
  }
  const std::size_t mask = masks_();
  for (std::size_t i = 0; i < 4; ++i) append(mask >> 8 * i);
  for (std::size_t i = 0; i < payload.size(); ++i) append(payload[i] ^ mask >> 8 * (i % 4));
}

}  // namespace tickwire::cli
