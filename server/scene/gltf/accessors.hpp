#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "scene/gltf/model.hpp"

namespace tickwire::gltf {

struct ElementType {
  std::string_view name;
  std::size_t width;  // An element has so many numbers.
};

inline constexpr ElementType kScalar{"SCALAR", 1};
inline constexpr ElementType kVec3{"VEC3", 3};
inline constexpr ElementType kVec4{"VEC4", 4};
inline constexpr ElementType kMat4{"MAT4", 16};

/// Elements from `first` up to, but without, `end`. It is cut to those that exist.
struct Slice {
  std::size_t first = 0;
  std::size_t end = std::numeric_limits<std::size_t>::max();
};

/// Gives the numbers of the accessor that `reference` names, whatever their type, stride or
/// sparseness. Throws InputError rather than read outside a buffer.
std::vector<double> read_accessor(Model& model, const Json& reference, ElementType type,
                                  Slice slice = {});

/// A normalized integer of this component type is divided by this.
double full_scale(std::size_t component_type);

/// One of those numbers as an index into `count` elements. Throws InputError if it is out of range.
std::uint32_t to_index(double number, std::size_t count);

}  // namespace tickwire::gltf
