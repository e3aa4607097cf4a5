#include "scene/level/groups.hpp"

#include <algorithm>

#include "common/text/input_error.hpp"
#include "scene/level/extras.hpp"
#include "scene/limits.hpp"

namespace tickwire::level {
namespace {

bool gathers(const NodePhysics& compound, const Node& node) {
  return compound.trigger_nodes.empty() || compound.trigger_nodes.contains(node.index);
}

bool asks_for_a_body(const pb::Body& extras) {
  return extras.has_motion() || extras.has_shape() || extras.trigger() ||
         !extras.prefab().empty() || extras.mover_case() != pb::Body::MOVER_NOT_SET;
}

}  // namespace

Groups::Groups(const gltf::Model& model, const gltf::Nodes& nodes, Notes& notes)
    : notes_(&notes), roles_(nodes.size()) {
  const auto for_each_node = [&](const auto& work) {
    for (const Node* node : nodes.in_scene()) {
      within([&] { return node->label(); }, [&] { work(*node); });
    }
  };
  const PhysicsReader reader(model, nodes, notes);
  const NodePhysics none;
  for_each_node([&](const Node& node) {
    NodePhysics& physics = roles_[node.index].physics;
    physics = reader.read(node, node.parent != nullptr ? physics_of(*node.parent) : none);
    // A crate called "-rigid" says nothing of the floor that it stands on.
    const bool only_rigid = physics.family == Family::kGodotName && physics.motion;
    marks_colliders_ = marks_colliders_ || (physics.collider && !only_rigid);
  });
  find_animated(model, nodes);
  for_each_node([&](const Node& node) { add_node(node); });
}

std::optional<std::size_t> Groups::holder_of(const Node& node) const {
  const Role& role = roles_[node.index];
  return role.owner ? role.owner : role.solid;
}

void Groups::find_animated(const gltf::Model& model, const gltf::Nodes& nodes) {
  for (const Json& animation : model["animations"].items()) {
    for (const Json& channel : animation["channels"].items()) {
      const auto target = channel["target"]["node"].reference();
      if (target && *target < nodes.size()) roles_[*target].animated = true;
    }
  }
}

void Groups::add_node(const Node& node) {
  Role& role = roles_[node.index];
  const NodePhysics& physics = role.physics;
  if (physics.left_out) return;
  if (node.parent != nullptr) {
    const Role& parent = roles_[node.parent->index];
    role.owner = parent.owner;
    role.solid = parent.solid;
    role.gatherer = parent.gatherer;
    role.has_physics = parent.has_physics;
    role.animated = role.animated || parent.animated;
  }
  const pb::Body extras =
      within([] { return "extras"; }, [&] { return read_extras(node.json["extras"]); });
  const std::size_t first = groups_.size();
  if (physics.says_nothing()) {
    add_plain_mesh(node, role, extras);
  } else {
    role.has_physics = true;
    if (role.animated) notes_->add(node, "its animation is not played; give it a path or rules");
    if (physics.motion) {
      role.owner = add_group(node);
      groups_.back().has_motion = true;
    }
    if (physics.collider) add_collider(node, role);
    if (physics.trigger || physics.gathers_triggers) add_trigger(node, role);
  }
  if (groups_.size() > first) {
    groups_[first].extras = extras;
  } else if (role.has_physics && extras.ByteSizeLong() > 0) {
    notes_->add(node, "it is only part of a body, so the body fields in its extras do not count");
  }
}

void Groups::add_collider(const Node& node, Role& role) {
  const Collider& collider = *role.physics.collider;
  role.solid = role.owner;
  if (role.owner && physics_of(*groups_[*role.owner].node).motion == pb::Body::STATIC) {
    // Nothing needs static parts to be one body, so those that differ are kept apart.
    const std::vector<Collider>& parts = groups_[*role.owner].parts;
    if (!parts.empty() &&
        (parts[0].material != collider.material || parts[0].filter != collider.filter ||
         parts.size() == limits::kCompoundChildren)) {
      role.solid.reset();
    }
  }
  if (!role.solid) role.solid = add_group(node);
  groups_[*role.solid].parts.push_back(collider);
}

void Groups::add_trigger(const Node& node, Role& role) {
  const NodePhysics& physics = role.physics;
  std::size_t group = 0;
  if (physics.motion && !physics.collider && node.children.empty()) {
    group = *role.owner;
    groups_[group].trigger = true;
  } else if (role.gatherer && groups_[*role.gatherer].carrier == role.owner &&
             gathers(physics_of(*groups_[*role.gatherer].node), node)) {
    group = *role.gatherer;
  } else {
    group = add_group(node, true);
    groups_[group].carrier = role.owner;
    if (physics.gathers_triggers) role.gatherer = group;
  }
  if (!physics.trigger) return;
  Collider& part = groups_[group].parts.emplace_back(*physics.trigger);
  if (!part.filter) part.filter = physics_of(*groups_[group].node).trigger_filter;
}

void Groups::add_plain_mesh(const Node& node, const Role& role, const pb::Body& extras) {
  const bool has_mesh = node.json["mesh"].reference() && !role.physics.never_solid;
  const bool collides = !role.has_physics && (!marks_colliders_ || extras.ByteSizeLong() > 0);
  if (asks_for_a_body(extras) || (has_mesh && collides)) {
    const std::size_t group = add_group(node);
    if (has_mesh) groups_[group].parts.push_back({.node = &node});
    return;
  }
  const auto is_marked = [&](const Node* child) { return !physics_of(*child).says_nothing(); };
  if (has_mesh && !role.has_physics && std::ranges::none_of(node.children, is_marked)) {
    notes_->add(node, "the level marks its colliders, so a mesh without one does not collide");
  }
}

std::size_t Groups::add_group(const Node& node, bool trigger) {
  groups_.push_back({.node = &node, .trigger = trigger});
  return groups_.size() - 1;
}

}  // namespace tickwire::level
