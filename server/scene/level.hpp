#pragma once

#include <filesystem>

#include "proto/scene.pb.h"
#include "scene/prefabs.hpp"

namespace tickwire {

/// Appends a body for each node of a .glb or .gltf file that has a mesh, or a shape or a prefab
/// among its extras. Throws an InputError that names the node.
void add_level(const std::filesystem::path& path, const Prefabs& prefabs, pb::Scene& scene);

}  // namespace tickwire
