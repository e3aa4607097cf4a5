#pragma once

#include <optional>

#include "physics/geometry/convex.hpp"

namespace tickwire::physics {

/// The direction in which two convex pieces lie farthest apart, or overlap least.
struct Separation {
  Vector normal = {0, 1, 0};  // From a to b.
  float gap = -BT_LARGE_FLOAT;
  /// The nearest point of b's surface. There is none where only flat faces and edges meet.
  std::optional<Vector> witness;
  bool is_flat = false;  // The normal is that of a polygonal face.

  /// The same separation, with the parts of a and b exchanged.
  [[nodiscard]] Separation reversed() const {
    Separation other{-normal, gap, witness, is_flat};
    if (other.witness) *other.witness -= normal * gap;
    return other;
  }
};

inline float gap_along(const Placed& a, const Placed& b, const Vector& normal) {
  return (b.support(-normal) - a.support(normal)).dot(normal) - a.convex.rounding -
         b.convex.rounding;
}

/// Once the gap is known to exceed `enough`, the result is only a direction that shows as much.
Separation separate(const Placed& a, const Placed& b, float enough = BT_LARGE_FLOAT);

}  // namespace tickwire::physics
