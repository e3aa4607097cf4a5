#pragma once

#include <optional>

#include "physics/geometry/convex.hpp"

namespace tickwire::physics {

/// Roughly the direction, from a to b, in which two cores that overlap do so least. Bullet's
/// expanding polytope algorithm searches all directions, which is slow.
std::optional<Quad> find_shallowest_direction(const Placed& a, const Placed& b, Quad guess);

}  // namespace tickwire::physics
