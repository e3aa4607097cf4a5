#include "proto/packed/rans.hpp"

#include <bit>
#include <cassert>

namespace tickwire::packed {

Table::Table(const Frequencies& frequencies) {
  std::uint16_t start = 0;
  for (std::size_t symbol = 0; symbol < kSymbols; ++symbol) {
    ranges[symbol] = {.start = start, .size = frequencies[symbol]};
    std::fill_n(symbol_at.begin() + start, frequencies[symbol], symbol);
    start += frequencies[symbol];
  }
  assert(start == kSlots);
}

void Writer::number(std::uint32_t value) {
  bits(value != 0 ? 1 : 0, 1);
  if (value == 0) return;
  const auto low_bits = static_cast<int>(std::bit_width(value) - 1);
  bits(low_bits, kLengthBits);
  bits(value, low_bits);
}

void Writer::signed_number(std::int32_t value) {
  number((static_cast<std::uint32_t>(value) << 1) ^ static_cast<std::uint32_t>(value >> 31));
}

std::string Writer::finish() {
  // Each range emits a word at most, and the final state takes two.
  std::string block(2 * (ranges_.size() + 2), '\0');
  char* front = block.data() + block.size();
  // The word is always stored and only sometimes kept, since a branch here is unpredictable.
  const auto prepend = [&front](std::uint32_t word, bool keep) {
    front[-2] = static_cast<char>(word >> 8);
    front[-1] = static_cast<char>(word);
    front -= keep ? 2 : 0;
  };

  std::uint32_t state = kLowestState;
  for (std::size_t left = ranges_.size(); left > 0; --left) {
    const auto [start, size] = ranges_[left - 1];
    const bool full = (state >> (32 - kSlotBits)) >= size;
    prepend(state, full);
    state >>= full ? 16 : 0;
    state += start + state / size * (kSlots - size);
  }
  prepend(state, true);
  prepend(state >> 16, true);
  ranges_.clear();
  return {front, block.data() + block.size()};
}

}  // namespace tickwire::packed
