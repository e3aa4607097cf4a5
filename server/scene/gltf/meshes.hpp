#pragma once

#include <glm/mat3x3.hpp>

#include "proto/scene.pb.h"
#include "scene/gltf/model.hpp"

namespace tickwire::gltf {

/// The triangles of a node's mesh in its resting form, with `stretch` applied to their corners.
/// Points and lines give none.
pb::Shape::Mesh read_triangles(const tinygltf::Model& model, const tinygltf::Node& node,
                               const glm::dmat3& stretch);

}  // namespace tickwire::gltf
