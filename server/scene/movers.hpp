#pragma once

#include "physics/api/definitions.hpp"
#include "proto/scene.pb.h"

namespace tickwire {

/// Checks a body's `character` or `ball`, and that the body suits it. Throws InputError.
physics::MoverSettings read_mover(const pb::Body& body);

/// The shape of a character that names none.
pb::Shape default_character_shape();

}  // namespace tickwire
