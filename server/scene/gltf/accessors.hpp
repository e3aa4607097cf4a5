#pragma once

#include <limits>
#include <vector>

#include "scene/gltf/model.hpp"

namespace tickwire::gltf {

/// Elements from `first` up to, but without, `end`. It is cut to those that exist.
struct Slice {
  std::size_t first = 0;
  std::size_t end = std::numeric_limits<std::size_t>::max();
};

/// An accessor's numbers, whatever their type, stride or sparseness. `type` is the
/// TINYGLTF_TYPE that it must have. Throws InputError rather than read outside a buffer.
std::vector<double> read_accessor(const tinygltf::Model& model, int index, int type,
                                  Slice slice = {});

/// One of those numbers as an index into `count` elements. Throws InputError if it is out of range.
std::uint32_t to_index(double number, std::size_t count);

}  // namespace tickwire::gltf
