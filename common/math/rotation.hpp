#pragma once

#include "common/body_state.hpp"
#include "common/math/portable.hpp"

/// These stand in for those of GLM's functions that call the C library.
namespace tickwire::portable {

/// The axis has length 1.
inline Quat angle_axis(float angle, Vec3 axis) { return {cos(angle / 2), axis * sin(angle / 2)}; }

/// Turns at a steady rate, the shorter way round, as `share` goes from 0 to 1.
inline Quat slerp(Quat from, Quat to, float share) {
  if (glm::dot(from, to) < 0) to = -to;
  const float angle = 2 * atan2(glm::length(to + -from), glm::length(to + from));
  if (angle == 0) return to;
  const float sine = sin(angle);
  return from * (sin((1 - share) * angle) / sine) + to * (sin(share * angle) / sine);
}

}  // namespace tickwire::portable
