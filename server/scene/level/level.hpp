#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "proto/scene.pb.h"
#include "scene/prefabs.hpp"

namespace tickwire {

/// Appends the bodies and joints of a .glb or .gltf file. Returns a line for each thing in it that
/// the world cannot represent. Throws an InputError that names the node.
std::vector<std::string> add_level(const std::filesystem::path& path, const Prefabs& prefabs,
                                   pb::Scene& scene);

}  // namespace tickwire
