#pragma once

#include "physics/shape.hpp"
#include "proto/scene.pb.h"

namespace tickwire {

/// Checks and builds the field called "shape". Throws InputError.
physics::Shape read_shape(const pb::Shape& shape);

/// Throws unless the shape has a volume, which `user` needs.
void require_solid(const physics::Shape& shape, std::string_view user);

/// Gives the children of a checked shape the unit rotations that they collide with.
void normalise_rotations(pb::Shape& shape);

}  // namespace tickwire
