#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <google/protobuf/message_lite.h>

namespace tickwire {

inline constexpr std::uint32_t kProtocolVersion = 1;

/// The largest messages, in bytes. Admins spawn meshes, and the server defines whole levels.
inline constexpr std::size_t kMaxClientMessage = std::size_t{4} << 10;
inline constexpr std::size_t kMaxAdminMessage = std::size_t{32} << 20;
inline constexpr std::size_t kMaxServerMessage = std::size_t{1} << 30;

/// Appends the message's length as a varint, and then the message.
void append_framed(std::string& out, const google::protobuf::MessageLite& message);
std::string framed(const google::protobuf::MessageLite& message);

/// A length above the reader's limit. The stream cannot be read any further.
class MessageTooLarge : public std::runtime_error {
 public:
  explicit MessageTooLarge(std::size_t limit);
};

/// Cuts a stream into messages, however it was split on the way. It copies only a message that
/// straddles two reads, and its memory follows the bytes that came, not the length announced.
///
///     while (auto message = reader.next(bytes)) handle(*message);
class MessageReader {
 public:
  explicit MessageReader(std::size_t limit) : limit_(limit) {}

  /// Takes the next message off the front of `bytes`, or else keeps all that is left of them.
  /// The result is valid until the next call, and while `bytes` are. Throws MessageTooLarge.
  std::optional<std::string_view> next(std::string_view& bytes);

  void set_limit(std::size_t limit) { limit_ = limit; }

 private:
  bool read_length(std::string_view& bytes);

  std::size_t limit_;
  std::uint64_t length_ = 0;
  int length_bits_ = 0;
  bool has_length_ = false;
  std::string partial_;
};

}  // namespace tickwire
