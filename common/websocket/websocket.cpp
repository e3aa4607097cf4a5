#include "common/websocket/websocket.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <random>
#include <utility>

#include <wslay/wslay.h>

namespace tickwire {

/// Reads and writes frames with wslay. Its layer for whole messages would allocate for each.
class WebSocket::Codec {
 public:
  explicit Codec(Role role) : masks_(role == kClient) {
    const wslay_frame_callbacks callbacks{on_send, on_receive, on_mask};
    if (wslay_frame_context_init(&context_, &callbacks, this) != 0) throw std::bad_alloc();
  }
  Codec(const Codec&) = delete;
  ~Codec() { wslay_frame_context_free(context_); }

  /// Reads as much of one frame as has come. Below zero, the result is an error of wslay's.
  ssize_t read(std::string_view& bytes, wslay_frame_iocb& piece) {
    input_ = &bytes;
    const ssize_t size = wslay_frame_recv(context_, &piece);
    if (size < 0) return size;
    unread_ = (unread_ == 0 ? piece.payload_length : unread_) - size;
    holds_nothing_ = unread_ == 0 && piece.data + size == input_end_;
    return size;
  }

  void write(std::uint8_t opcode, std::span<const std::string_view> parts, std::size_t size,
             std::string& wire) {
    wire_ = &wire;
    wslay_frame_iocb piece{.fin = 1, .opcode = opcode, .payload_length = size, .mask = masks_};
    for (const std::string_view part : parts) {
      piece.data = reinterpret_cast<const std::uint8_t*>(part.data());
      piece.data_length = std::min(part.size(), size);
      wslay_frame_send(context_, &piece);
      if ((size -= piece.data_length) == 0) return;
    }
  }

  [[nodiscard]] bool in_frame() const { return unread_ > 0; }
  /// Whether all that it was given has been read, up to the end of a frame.
  [[nodiscard]] bool holds_nothing() const { return holds_nothing_; }

  std::string ping;  // This is the part of a ping's payload that has come.

 private:
  static ssize_t on_send(const std::uint8_t* data, std::size_t size, int, void* self) {
    static_cast<Codec*>(self)->wire_->append(reinterpret_cast<const char*>(data), size);
    return static_cast<ssize_t>(size);
  }

  static ssize_t on_receive(std::uint8_t* space, std::size_t size, int, void* self) {
    Codec& codec = *static_cast<Codec*>(self);
    size = codec.input_->copy(reinterpret_cast<char*>(space), size);
    codec.input_->remove_prefix(size);
    codec.input_end_ = space + size;
    codec.holds_nothing_ &= size == 0;
    return static_cast<ssize_t>(size);
  }

  // Masks must be hard to guess only where a stranger's script chooses the payload.
  static int on_mask(std::uint8_t* mask, std::size_t size, void*) {
    thread_local std::minstd_rand random{std::random_device()()};
    std::generate_n(mask, size, std::ref(random));
    return 0;
  }

  wslay_frame_context_ptr context_ = nullptr;
  std::string* wire_ = nullptr;
  std::string_view* input_ = nullptr;
  const std::uint8_t* input_end_ = nullptr;  // It lies in wslay's buffer.
  std::uint64_t unread_ = 0;                 // This much of the frame's payload is yet to come.
  bool holds_nothing_ = true;
  bool masks_;
};

WebSocket::WebSocket(Role role) : role_(role) {}
WebSocket::WebSocket(WebSocket&&) noexcept = default;
WebSocket::~WebSocket() = default;

// A codec takes 4 kB, so a thread's WebSockets share one, which then also stays in the cache.
std::unique_ptr<WebSocket::Codec>& WebSocket::spare_codec() const {
  thread_local std::array<std::unique_ptr<Codec>, 2> spares;
  return spares[role_];
}

std::unique_ptr<WebSocket::Codec> WebSocket::borrow_codec() const {
  return spare_codec() ? std::move(spare_codec()) : std::make_unique<Codec>(role_);
}

std::optional<std::string_view> WebSocket::next(std::string_view& bytes) {
  if (ended_ || (!reader_ && bytes.empty())) return std::nullopt;
  if (!reader_) reader_ = borrow_codec();
  const bool starts_frame = !reader_->in_frame();
  wslay_frame_iocb piece{};
  const ssize_t size = reader_->read(bytes, piece);
  if (size == WSLAY_ERR_WANT_READ) return std::nullopt;
  if (size < 0 || (starts_frame && !admit(piece))) return end(WSLAY_CODE_PROTOCOL_ERROR);
  if (piece.opcode == WSLAY_CONNECTION_CLOSE) return end(WSLAY_CODE_NORMAL_CLOSURE);

  const std::string_view payload(reinterpret_cast<const char*>(piece.data), size);
  std::optional<std::string> pong;
  if (piece.opcode == WSLAY_PING) {
    reader_->ping += payload;
    if (!reader_->in_frame()) pong = std::exchange(reader_->ping, {});
  }
  if (reader_->holds_nothing()) spare_codec() = std::move(reader_);
  if (pong) send_control(WSLAY_PONG, *pong);
  return wslay_is_ctrl_frame(piece.opcode) != 0 ? std::string_view() : payload;
}

// These are the rules of RFC 6455, 5.1 to 5.5, that wslay leaves to its caller.
bool WebSocket::admit(const wslay_frame_iocb& header) {
  if (header.rsv != 0 || (header.mask != 0) != (role_ == kServer)) return false;
  if (wslay_is_ctrl_frame(header.opcode) != 0) return header.opcode <= WSLAY_PONG;
  got_text_ |= header.opcode == WSLAY_TEXT_FRAME;
  const bool continues = header.opcode == WSLAY_CONTINUATION_FRAME;
  return header.opcode <= WSLAY_BINARY_FRAME &&
         continues == std::exchange(in_message_, header.fin == 0);
}

std::size_t WebSocket::frame(std::span<const std::string_view> parts, std::size_t limit,
                             std::string& wire) {
  std::size_t size = 0;
  for (const std::string_view part : parts) size = std::min(size + part.size(), limit);
  write(WSLAY_BINARY_FRAME, parts, size, wire);
  return size;
}

void WebSocket::close() { send_close(WSLAY_CODE_NORMAL_CLOSURE); }

std::nullopt_t WebSocket::end(std::uint16_t status) {
  send_close(status);
  ended_ = true;
  return std::nullopt;
}

void WebSocket::send_close(std::uint16_t status) {
  send_control(WSLAY_CONNECTION_CLOSE,
               std::string{static_cast<char>(status >> 8), static_cast<char>(status)});
  sent_close_ = true;
}

void WebSocket::send_control(std::uint8_t opcode, std::string_view payload) {
  if (!sent_close_) write(opcode, {&payload, 1}, payload.size(), output_);
}

void WebSocket::write(std::uint8_t opcode, std::span<const std::string_view> parts,
                      std::size_t size, std::string& wire) {
  std::unique_ptr<Codec> writer = borrow_codec();
  writer->write(opcode, parts, size, wire);
  spare_codec() = std::move(writer);
}

}  // namespace tickwire
