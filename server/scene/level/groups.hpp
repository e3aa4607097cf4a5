#pragma once

#include <optional>
#include <vector>

#include "scene/level/node_physics.hpp"

namespace tickwire::level {

/// The colliders that make up one body. It stands where its node does, and has the node's name.
struct Group {
  const Node* node = nullptr;
  pb::Body extras;
  std::vector<Collider> parts;
  bool has_motion = false;  // It takes the node's motion, and not only its place.
  bool trigger = false;
  std::optional<std::size_t> carrier;  // A trigger rides on this group.
};

/// Decides which of a level's nodes make bodies, and which colliders belong to each.
class Groups {
 public:
  /// Throws an InputError that names the node.
  Groups(const gltf::Model& model, const gltf::Nodes& nodes, Notes& notes);

  [[nodiscard]] const std::vector<Group>& all() const { return groups_; }
  [[nodiscard]] const NodePhysics& physics_of(const Node& node) const {
    return roles_[node.index].physics;
  }
  /// Gives the group that a joint at this node would hold, or nothing for the world.
  [[nodiscard]] std::optional<std::size_t> holder_of(const Node& node) const;

 private:
  /// All but `physics` pass from a node to its children.
  struct Role {
    NodePhysics physics;
    std::optional<std::size_t> owner;     // This is the group of the nearest motion.
    std::optional<std::size_t> solid;     // This is the group of the nearest collider.
    std::optional<std::size_t> gatherer;  // This is the group of the nearest compound trigger.
    bool has_physics = false;
    bool animated = false;
  };

  void find_animated(const gltf::Model& model, const gltf::Nodes& nodes);
  void add_node(const Node& node);
  void add_collider(const Node& node, Role& role);
  void add_trigger(const Node& node, Role& role);
  void add_plain_mesh(const Node& node, const Role& role, const pb::Body& extras);
  std::size_t add_group(const Node& node, bool trigger = false);

  Notes* notes_;
  std::vector<Role> roles_;
  std::vector<Group> groups_;
  bool marks_colliders_ = false;  // Meshes that are not marked are then only for the eye.
};

}  // namespace tickwire::level
