#pragma once

#include <vector>

#include "scene/gltf/model.hpp"

namespace tickwire::gltf {

/// All of an accessor's numbers, whatever their type, stride or sparseness. `type` is the
/// TINYGLTF_TYPE that it must have. Throws InputError rather than read outside a buffer.
std::vector<double> read_accessor(const tinygltf::Model& model, int index, int type);

/// One of those numbers as an index into `count` elements. Throws InputError if it is out of range.
std::uint32_t to_index(double number, std::size_t count);

}  // namespace tickwire::gltf
