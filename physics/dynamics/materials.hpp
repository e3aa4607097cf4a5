#pragma once

#include "physics/world/body.hpp"

namespace tickwire::physics {

/// Equal values give that value, and zero on either side gives zero.
inline float geometric_mean(float a, float b) { return a == b ? a : std::sqrt(a * b); }

/// Rolling is resisted by up to the normal force on this lever.
inline float rolling_arm(const RigidBody& a, const RigidBody& b) {
  return geometric_mean(a.properties.rolling_friction, b.properties.rolling_friction) *
         smaller_size(a.collider().rolling_radius, b.collider().rolling_radius);
}

}  // namespace tickwire::physics
