#pragma once

#include "physics/world/joint.hpp"

namespace tickwire::physics {

/// One direction of motion of `b` against `a`. A unit impulse along it gives `b` the impulse
/// `along` and the angular impulse `lever_b`, and takes `along` and `lever_a` from `a`.
struct Jacobian {
  Vector along;
  Vector lever_a;
  Vector lever_b;
};

/// One of a joint's coordinates, and the direction in which it grows.
struct FreeCoordinate {
  Jacobian jacobian;
  float position;
};

/// These measure a joint as its bodies now stand.
FreeCoordinate free_coordinate_of(const Joint& joint, int coordinate = Joint::kPosition);
JointState state_of(const Joint& joint);

}  // namespace tickwire::physics
