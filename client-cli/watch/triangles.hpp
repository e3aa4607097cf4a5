#pragma once

#include <array>
#include <vector>

#include "common/body_state.hpp"
#include "proto/scene.pb.h"

namespace tickwire::cli {

using Triangle = std::array<Vec3, 3>;

/// The shape's surface. Curves and hulls are only as fine as a terminal can show.
std::vector<Triangle> triangles_of(const pb::Shape& shape);

}  // namespace tickwire::cli
