#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "proto/scene.pb.h"
#include "scene/gltf/nodes.hpp"

namespace tickwire::gltf {

/// Reads a file's meshes in their resting form, each only once, and counts the level's triangles.
/// Points and lines give none. Everything here throws InputError.
class Meshes {
 public:
  Meshes(Model& model, const Nodes& nodes) : model_(&model), nodes_(&nodes) {}

  /// Each of these appends triangles to `out`, with `transform` applied to their corners.
  void add_mesh(std::size_t mesh, const glm::dmat4& transform, pb::Shape::Mesh& out);
  /// Takes the node's mesh as its weights and its skin deform it.
  void add_node(const Node& node, const glm::dmat4& transform, pb::Shape::Mesh& out);
  /// Takes the meshes of the node and all below it, in the node's own frame.
  void add_tree(const Node& root, const glm::dmat4& transform, pb::Shape::Mesh& out);

  struct Triangles {
    std::vector<glm::dvec3> vertices;
    std::vector<std::uint32_t> indices;
  };

 private:
  /// A mesh is read once for each set of weights, and for each node that skins it.
  using Key = std::tuple<std::size_t, std::vector<double>, std::optional<std::size_t>>;

  const Triangles& triangles_of(std::size_t mesh, const Node* node);
  std::vector<glm::dmat4> bones_of(const Node& node);
  void append(const Triangles& triangles, const glm::dmat4& transform, pb::Shape::Mesh& out);

  Model* model_;
  const Nodes* nodes_;
  std::map<Key, Triangles> known_;
  std::size_t triangle_count_ = 0;
};

}  // namespace tickwire::gltf
