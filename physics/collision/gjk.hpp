#pragma once

#include "physics/collision/separation.hpp"

namespace tickwire::physics {

/// Climbs from the cache's normal to the nearby direction in which two pieces lie farthest apart or
/// overlap least. Where they are apart, no direction at all does better. `b` should be the smaller.
Separation climb_to_widest_gap(const Placed& a, const Placed& b, float enough,
                               SeparationCache& cache);

/// Searches every direction for one in which the cores are apart, and leaves it in the cache.
bool find_parting_direction(const Placed& a, const Placed& b, SeparationCache& cache);

}  // namespace tickwire::physics
