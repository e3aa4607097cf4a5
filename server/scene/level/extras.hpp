#pragma once

#include "proto/scene.pb.h"
#include "scene/gltf/json.hpp"

namespace tickwire::level {

/// The body fields among a node's extras. Other keys are an editor's or the
/// game's, and are passed over. Throws InputError if a body field has a bad value.
pb::Body read_extras(const gltf::Json& extras);

}  // namespace tickwire::level
