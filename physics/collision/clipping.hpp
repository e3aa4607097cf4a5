#pragma once

#include "physics/collision/manifold.hpp"
#include "physics/collision/separation.hpp"

namespace tickwire::physics {

/// The points at which two pieces come within `reach` along their separating normal. Its arms
/// start at the origin of the pieces' frame. Faces that overlap by a mere sliver give no points,
/// so that a box slides over the seam between two tiles.
Manifold clip(const Placed& a, const Placed& b, const Separation& separation, float reach);

}  // namespace tickwire::physics
