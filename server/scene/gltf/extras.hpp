#pragma once

#include <string>

#include "proto/scene.pb.h"

namespace tickwire::gltf {

/// The body fields among a node's extras, given as JSON text. Other keys are an editor's or the
/// game's, and are passed over. Throws InputError if a body field has a bad value.
pb::Body read_extras(const std::string& extras);

}  // namespace tickwire::gltf
