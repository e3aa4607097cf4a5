#pragma once

#include "physics/collision/separation.hpp"

namespace tickwire::physics {

/// By the separating axis test: six face normals and nine products of edges.
Separation separate_boxes(const Placed& a, const Placed& b);

}  // namespace tickwire::physics
