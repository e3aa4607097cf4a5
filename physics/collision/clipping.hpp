#pragma once

#include "physics/collision/manifold.hpp"
#include "physics/collision/separation.hpp"

namespace tickwire::physics {

/// How far ahead a contact looks.
struct Outlook {
  float reach;  // Points with a wider gap are left out.
  Quad spin{};  // This is the turn of b relative to a in this step.
};

/// Gives a manifold the points at which two pieces come within reach along their separating
/// normal. Its arms start at the origin of the pieces' frame. Faces that overlap by a mere sliver
/// give no points, so that a box slides over the seam between two tiles.
void clip(const Placed& a, const Placed& b, const Separation& separation, const Outlook& outlook,
          Manifold& manifold);

}  // namespace tickwire::physics
