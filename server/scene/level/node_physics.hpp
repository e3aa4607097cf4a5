#pragma once

#include <optional>
#include <set>

#include "proto/scene.pb.h"
#include "scene/level/notes.hpp"

namespace tickwire::level {

/// The extensions agree on most fields, but not on all defaults.
enum class Family : std::uint8_t { kKhronos, kOmi, kGodotName };

/// A node's solid or its trigger. With no shape, mesh or tree, it is the node's own mesh.
struct Collider {
  [[nodiscard]] bool is_own_mesh() const { return !shape && !mesh && tree == nullptr; }

  const Node* node = nullptr;
  Family family = Family::kGodotName;
  Json shape;  // This is a box, a sphere or the like.
  std::optional<std::size_t> mesh;
  const Node* tree = nullptr;  // The meshes of this node, and of all below it, make it up.
  bool convex = false;
  Json material;
  Json filter;
};

/// What a node says about physics, whether in KHR_physics_rigid_bodies, in OMI_physics_* of any
/// age, or in one of Godot's name suffixes.
struct NodePhysics {
  [[nodiscard]] bool says_nothing() const {
    return !motion && !collider && !trigger && !gathers_triggers;
  }

  Family family = Family::kGodotName;
  bool left_out = false;  // That goes for all below it too.
  bool never_solid = false;

  /// With this the node is one body, to which the colliders below it belong.
  std::optional<pb::Body::Motion> motion;
  Json motion_fields;
  std::optional<Collider> collider;

  std::optional<Collider> trigger;
  /// The triggers below it are one: those in `trigger_nodes`, or all if that is empty.
  bool gathers_triggers = false;
  std::set<std::size_t> trigger_nodes;
  Json trigger_filter;

  Json joint;
  Json joint_settings;
};

class PhysicsReader {
 public:
  PhysicsReader(const gltf::Model& model, const gltf::Nodes& nodes, Notes& notes);

  /// Throws InputError.
  [[nodiscard]] NodePhysics read(const Node& node, const NodePhysics& parent) const;

 private:
  void read_khronos(const Node& node, NodePhysics& out) const;
  void read_omi(const Node& node, const NodePhysics& parent, NodePhysics& out) const;
  void read_suffix(const Node& node, NodePhysics& out) const;
  void read_trigger(const Node& node, const Json& fields, NodePhysics& out) const;
  [[nodiscard]] std::optional<Collider> read_collider(const Node& node, const Json& fields,
                                                      Family family) const;
  [[nodiscard]] bool has_suffix(const Node& node, std::string_view word) const;

  const gltf::Model* model_;
  const gltf::Nodes* nodes_;
  Notes* notes_;
  std::string_view suffix_marks_ = "-";
};

}  // namespace tickwire::level
