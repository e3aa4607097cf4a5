#pragma once

#include <optional>

#include "physics/geometry/convex.hpp"

namespace tickwire::physics {

struct RayHit {
  float time;
  Vector normal;
};

/// Where a ray that takes unit time enters a solid piece, in the piece's frame. One that starts
/// inside has no hit.
std::optional<RayHit> cast_ray(const Convex& convex, Quad from, Quad travel);

}  // namespace tickwire::physics
