#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "proto/packed/packed.hpp"

// The entropy coder: rANS, with a 32-bit state that is refilled 16 bits at a time.
namespace tickwire::packed {

inline constexpr int kSlotBits = 11;
inline constexpr std::uint32_t kSlots = 1U << kSlotBits;
inline constexpr std::uint32_t kLowestState = 1U << 16;
inline constexpr int kLengthBits = 5;  // Of a number's bit length, less one.

/// The slots that stand for one symbol. Their share of all slots is its probability.
struct Range {
  std::uint16_t start = 0;
  std::uint16_t size = 0;
};

inline constexpr std::size_t kSymbols = 16;
using Frequencies = std::array<std::uint16_t, kSymbols>;

struct Table {
  explicit Table(const Frequencies& frequencies);

  std::array<Range, kSymbols> ranges{};
  std::array<std::uint8_t, kSlots> symbol_at{};
};

class Writer {
 public:
  void symbol(const Table& table, std::uint32_t symbol) { ranges_.push_back(table.ranges[symbol]); }

  /// The lowest `count` bits of the value, each at even odds.
  void bits(std::uint32_t value, int count) {
    for (; count > 0; count -= kSlotBits, value >>= kSlotBits) {
      const std::uint32_t size = kSlots >> std::min(count, kSlotBits);
      ranges_.push_back(
          {static_cast<std::uint16_t>(value * size % kSlots), static_cast<std::uint16_t>(size)});
    }
  }

  void number(std::uint32_t value);
  void signed_number(std::int32_t value);

  /// Returns what was written, and starts afresh.
  std::string finish();

 private:
  std::vector<Range> ranges_;  // rANS codes last to first, so they wait here.
};

/// Throws PackedError when it runs out of bytes.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {
    state_ = word() << 16;
    state_ |= word();
  }

  std::uint32_t symbol(const Table& table) {
    const std::uint32_t symbol = table.symbol_at[state_ % kSlots];
    consume(table.ranges[symbol].start, table.ranges[symbol].size);
    return symbol;
  }

  std::uint32_t bits(int count) {
    std::uint32_t value = 0;
    for (int done = 0; done < count; done += kSlotBits) {
      const int spare_bits = kSlotBits - std::min(count - done, kSlotBits);
      const std::uint32_t piece = (state_ % kSlots) >> spare_bits;
      consume(piece << spare_bits, 1U << spare_bits);
      value |= piece << done;
    }
    return value;
  }

  std::uint32_t number() {
    if (bits(1) == 0) return 0;
    const auto low_bits = static_cast<int>(bits(kLengthBits));
    return (1U << low_bits) | bits(low_bits);
  }

  std::int32_t signed_number() {
    const std::uint32_t zigzag = number();
    return static_cast<std::int32_t>((zigzag >> 1) ^ (0 - (zigzag & 1)));
  }

  /// A whole block ends in the state that its writer began with.
  void finish() const {
    if (state_ != kLowestState || !bytes_.empty()) throw PackedError("a packed block is damaged");
  }

 private:
  void consume(std::uint32_t start, std::uint32_t size) {
    state_ = size * (state_ >> kSlotBits) + state_ % kSlots - start;
    if (state_ < kLowestState) state_ = (state_ << 16) | word();
  }

  std::uint32_t word() {
    if (bytes_.size() < 2) throw PackedError("a packed block is cut short");
    const std::uint32_t high = static_cast<std::uint8_t>(bytes_[0]);
    const std::uint32_t low = static_cast<std::uint8_t>(bytes_[1]);
    bytes_.remove_prefix(2);
    return (high << 8) | low;
  }

  std::string_view bytes_;
  std::uint32_t state_ = 0;
};

}  // namespace tickwire::packed
