#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "stream/frames/messages.hpp"

namespace tickwire {

/// One batch of messages on its way to a client. The next is made only once this one is written,
/// so a client that stops reading holds on to no more than this.
class Outbox {
 public:
  /// Adds the bytes, unless there are none.
  void push(const SharedBytes& bytes, Slice slice = {0, std::string::npos});
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return chunks_.empty(); }
  /// Whether the batch is worth a write as it is.
  [[nodiscard]] bool full() const { return chunks_.size() >= kMaxChunks || size_ >= kFullSize; }

  /// Fills `views` with the next bytes to write, and returns the part of it that it used.
  [[nodiscard]] std::span<std::string_view> peek(std::span<std::string_view> views) const;
  void consume(std::size_t bytes);

  static constexpr std::size_t kMaxChunks = 128;

 private:
  static constexpr std::size_t kFullSize = 64 << 10;

  struct Chunk {
    SharedBytes owner;
    std::string_view bytes;
  };

  std::vector<Chunk> chunks_;
  std::size_t size_ = 0;
  std::size_t next_ = 0;    // This chunk is the first that is not all written.
  std::size_t offset_ = 0;  // So many of its bytes are written.
};

}  // namespace tickwire
