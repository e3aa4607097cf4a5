#pragma once

#include <optional>

#include "scene/gltf/meshes.hpp"
#include "scene/level/node_physics.hpp"

namespace tickwire::level {

/// Gives the collider's shape with `stretch` baked into it, or nothing if it is empty. If it must
/// be `solid`, triangles become their hull. Throws InputError.
std::optional<pb::Shape> shape_of(const Collider& collider, const glm::dmat3& stretch, bool solid,
                                  gltf::Meshes& meshes, Notes& notes);

}  // namespace tickwire::level
