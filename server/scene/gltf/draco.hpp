#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "scene/gltf/model.hpp"

namespace draco {
class Mesh;
}

namespace tickwire::gltf {

/// A primitive that KHR_draco_mesh_compression has packed. Everything here throws InputError.
class DracoPrimitive {
 public:
  DracoPrimitive(Model& model, const Json& packing);

  /// Gives the vertex at each corner of each triangle.
  [[nodiscard]] std::vector<std::uint32_t> corners() const;
  /// Gives `width` numbers for each vertex. Integers are scaled if the accessor is normalized.
  [[nodiscard]] std::vector<double> attribute(std::size_t id, const Json& accessor,
                                              std::size_t width) const;

 private:
  std::shared_ptr<draco::Mesh> mesh_;
};

}  // namespace tickwire::gltf
