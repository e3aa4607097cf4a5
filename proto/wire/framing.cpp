#include "proto/wire/framing.hpp"

#include <google/protobuf/io/coded_stream.h>

namespace tickwire {
namespace {

constexpr int kMaxLengthBits = 35;  // Five bytes of varint hold any 32-bit length.

}  // namespace

void append_framed(std::string& out, const google::protobuf::MessageLite& message) {
  using google::protobuf::io::CodedOutputStream;
  const std::size_t size = message.ByteSizeLong();
  const std::size_t start = out.size();
  out.resize(start + CodedOutputStream::VarintSize64(size) + size);
  auto* target = reinterpret_cast<std::uint8_t*>(out.data() + start);
  message.SerializeWithCachedSizesToArray(CodedOutputStream::WriteVarint64ToArray(size, target));
}

std::string framed(const google::protobuf::MessageLite& message) {
  std::string out;
  append_framed(out, message);
  return out;
}

MessageTooLarge::MessageTooLarge(std::size_t limit)
    : std::runtime_error("a message is longer than the limit of " + std::to_string(limit) +
                         " bytes") {}

std::optional<std::string_view> MessageReader::next(std::string_view& bytes) {
  if (!has_length_) {
    if (!partial_.empty()) std::string().swap(partial_);
    if (!read_length(bytes)) return std::nullopt;
  }
  std::string_view message = bytes.substr(0, length_ - partial_.size());
  bytes.remove_prefix(message.size());
  if (message.size() < length_) {
    message = partial_.append(message);
    if (message.size() < length_) return std::nullopt;
  }
  length_ = 0;
  length_bits_ = 0;
  has_length_ = false;
  return message;
}

bool MessageReader::read_length(std::string_view& bytes) {
  while (!has_length_ && !bytes.empty()) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    length_ |= std::uint64_t{byte & 0x7FU} << length_bits_;
    length_bits_ += 7;
    has_length_ = byte < 0x80;
    if (length_ > limit_ || (!has_length_ && length_bits_ >= kMaxLengthBits)) {
      throw MessageTooLarge(limit_);
    }
  }
  return has_length_;
}

}  // namespace tickwire
