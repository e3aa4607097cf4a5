#pragma once

#include "physics/geometry/math.hpp"

namespace tickwire::physics {

/// How a solid of even density spreads its mass.
struct Distribution {
  float volume = 0;
  Vector centre = zero();
  Matrix inertia = diagonal(zero());  // About the centre, for one kilogram.

  [[nodiscard]] Distribution placed(const Frame& frame) const {
    return {volume, frame * centre, frame.getBasis() * inertia.timesTranspose(frame.getBasis())};
  }

  [[nodiscard]] Distribution joined(const Distribution& other) const {
    const float total = volume + other.volume;
    const Vector middle = centre.lerp(other.centre, other.volume / total);
    return {total, middle,
            inertia_about(middle) * (volume / total) +
                other.inertia_about(middle) * (other.volume / total)};
  }

 private:
  [[nodiscard]] Matrix inertia_about(const Vector& point) const {
    const Vector arm = centre - point;
    return inertia + diagonal(splat(arm.length2())) - outer_product(arm, arm);
  }
};

}  // namespace tickwire::physics
