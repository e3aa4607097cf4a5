#pragma once

#include <span>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "scene/gltf/model.hpp"

namespace tickwire::gltf {

/// A rigid pose, after a stretch that has to be baked into shapes.
struct Placement {
  /// Gives the place of something that lies at `local` within this.
  Placement operator*(const Placement& local) const;
  /// Gives this as seen from the pose of `frame`, whose own stretch does not count.
  [[nodiscard]] Placement seen_from(const Placement& frame) const;
  [[nodiscard]] glm::dmat4 matrix() const;
  /// Editors hide a node by scaling it to nothing.
  [[nodiscard]] bool is_collapsed() const;

  glm::dvec3 position{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dmat3 stretch{1};
};

struct Node {
  /// This is how errors name it: `nodes[3] "Door"`.
  [[nodiscard]] std::string label() const;

  std::size_t index = 0;
  Json json;
  const Node* parent = nullptr;
  std::vector<const Node*> children;
  Placement local;
  Placement world;
};

/// The file's nodes, each with its place in the world. Everything here throws InputError.
class Nodes {
 public:
  explicit Nodes(const Model& model);
  Nodes(const Nodes&) = delete;
  Nodes& operator=(const Nodes&) = delete;

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Node& follow(const Json& reference) const;
  /// Those of the default scene come depth first, so a parent is before its children.
  [[nodiscard]] std::span<const Node* const> in_scene() const { return in_scene_; }

 private:
  std::vector<const Node*> place_trees(const std::vector<std::size_t>& roots, bool in_scene);

  Json list_;
  std::vector<Node> nodes_;
  std::vector<const Node*> in_scene_;
};

/// Gives the places within the node at which its mesh is drawn. Without EXT_mesh_gpu_instancing,
/// that is the node's own.
std::vector<Placement> instances_of(Model& model, const Node& node);

}  // namespace tickwire::gltf
