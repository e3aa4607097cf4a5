#pragma once

#include <array>
#include <cstdint>

#include "common/body_state.hpp"

// Poses as whole steps. The rest of the codec is lossless, so errors cannot build up.
namespace tickwire::packed {

inline constexpr std::size_t kPositionChannels = 3;
inline constexpr std::size_t kChannels = 7;

/// A position's x, y and z, then a rotation's x, y, z and w.
using Point = std::array<std::int32_t, kChannels>;

class Quantizer {
 public:
  /// A sleeper's rotation is sent once, and may be that of a whole level, so its grid is finer.
  /// It is never coarse.
  Quantizer(int coarseness, bool asleep);

  [[nodiscard]] Point snap(const BodyState& state) const;
  [[nodiscard]] Vec3 position(const Point& point) const;

 private:
  int coarseness_;
  double metres_per_step_;
  double steps_per_unit_;
};

Quat rotation(const Point& point);
/// An awake body's point, from one coarseness to another. Halves round away from zero.
Point rescaled(Point point, int from, int to);

/// Sums and differences wrap at 32 bits, so that no block can make a decoder overflow.
constexpr std::int32_t wrapping_add(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(std::int64_t{a} + b);
}
constexpr std::int32_t wrapping_subtract(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(std::int64_t{a} - b);
}

}  // namespace tickwire::packed
