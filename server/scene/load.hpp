#pragma once

#include <filesystem>

#include "proto/scene.pb.h"

namespace tickwire {

/// Reads a scene file. The result stands alone: its level has become bodies. Throws an InputError
/// that names the file, the body and the field, as does the Room that later checks its values.
pb::Scene load_scene(const std::filesystem::path& path);

/// What the server shows when it is given no scene. It never comes to rest.
pb::Scene builtin_scene();

}  // namespace tickwire
