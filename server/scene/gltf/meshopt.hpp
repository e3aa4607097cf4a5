#pragma once

#include <string>
#include <string_view>

#include "scene/gltf/json.hpp"

namespace tickwire::gltf {

/// Unpacks a buffer view, given its EXT_meshopt_compression object. Throws InputError.
std::string unpack_meshopt(const Json& packing, std::string_view packed);

}  // namespace tickwire::gltf
