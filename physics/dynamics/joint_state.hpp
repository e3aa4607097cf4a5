#pragma once

#include "physics/world/joint.hpp"

namespace tickwire::physics {

/// Measures a joint as its bodies now stand.
JointState state_of(const Joint& joint);

}  // namespace tickwire::physics
