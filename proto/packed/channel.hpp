#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "proto/packed/quantizer.hpp"
#include "proto/packed/rans.hpp"

namespace tickwire::packed {

inline constexpr std::size_t kActivityLevels = 9;
inline constexpr std::size_t kTrends = 4;
inline constexpr std::size_t kContexts = kActivityLevels * kTrends;

/// One table for each context.
const Table* residual_tables();

/// Predicts one coordinate of one body: it will move as far as it did in the block before.
/// The residual is the error of that guess, and recent residuals say how large to expect it.
struct Channel {
  static constexpr std::int32_t kMaxLast = 2;
  static constexpr std::uint32_t kMaxMagnitude = 64;
  static constexpr std::int32_t kActivityUnit = 64;  // Fixed point, so that it decays smoothly.
  static constexpr std::int32_t kMaxActivity = kMaxMagnitude * kActivityUnit;

  std::int32_t velocity = 0;
  std::int32_t last = 0;      // The last residual, cut off at kMaxLast.
  std::int32_t activity = 0;  // A running mean of the residuals' magnitudes.

  static constexpr std::uint32_t magnitude(std::int32_t residual) {
    return static_cast<std::uint32_t>(residual < 0 ? -std::int64_t{residual} : residual);
  }

  [[nodiscard]] std::size_t context() const {
    // The low bit spares a branch for zero, and the shift makes level 1 begin at an activity of 8.
    const std::size_t level = std::bit_width(static_cast<std::uint32_t>(activity >> 2) | 1U) - 1;
    const std::size_t trend = magnitude(last) + ((last | velocity) != 0 ? 1 : 0);
    return std::min(level, kActivityLevels - 1) * kTrends + trend;
  }

  /// Residuals are coded as along or against the last: a force repeats, and rounding alternates.
  /// This is its own inverse.
  [[nodiscard]] std::int32_t mirrored(std::int32_t residual) const {
    const std::int32_t mask = last >> 31;
    return wrapping_subtract(residual ^ mask, mask);
  }

  void learn(std::int32_t residual) {
    const auto size = static_cast<std::int32_t>(std::min(magnitude(residual), kMaxMagnitude));
    velocity = wrapping_add(velocity, residual);
    last = std::max(-kMaxLast, std::min(residual, kMaxLast));
    activity += (size * kActivityUnit - activity) >> 2;
  }
};

/// Symbol 0 is zero. Then come pairs, positive first, for the magnitudes 1, 2, 3-4, 5-8 and so on
/// up to 64, with further bits to tell which. The escape is followed by a signed number.
inline constexpr std::uint32_t kEscape = kSymbols - 1;

constexpr std::uint32_t symbol_for(std::int32_t value) {
  const std::uint32_t size = Channel::magnitude(value);
  if (size > Channel::kMaxMagnitude) return kEscape;
  const std::uint32_t pair = std::bit_width(2 * size - (size != 0 ? 1 : 0));
  return 2 * pair - (value > 0 ? 1 : 0);
}

constexpr int further_bits(std::uint32_t symbol) { return static_cast<int>(symbol + 1) / 2 - 2; }

inline void write_residual(Writer& out, const Table& table, std::int32_t value) {
  const std::uint32_t symbol = symbol_for(value);
  out.symbol(table, symbol);
  if (further_bits(symbol) <= 0) return;
  if (symbol == kEscape) {
    out.signed_number(value);
  } else {
    out.bits(Channel::magnitude(value) - 1, further_bits(symbol));
  }
}

inline std::int32_t read_residual(Reader& in, const Table& table) {
  const std::uint32_t symbol = in.symbol(table);
  std::uint32_t size = (symbol + 1) / 2;
  if (const int count = further_bits(symbol); count > 0) {
    if (symbol == kEscape) return in.signed_number();
    size = (1U << count) + in.bits(count) + 1;
  }
  return static_cast<std::int32_t>(size) * (static_cast<std::int32_t>(symbol % 2) * 2 - 1);
}

}  // namespace tickwire::packed
