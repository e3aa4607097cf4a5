#include "scene/level/node_physics.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "common/text/input_error.hpp"

namespace tickwire::level {
namespace {

constexpr std::string_view kKhronosBodies = "KHR_physics_rigid_bodies";
constexpr std::string_view kOmiBody = "OMI_physics_body";
constexpr std::array kCollisionSuffixes{"col", "convcol", "colonly", "convcolonly", "rigid"};

/// As in Godot, letter case does not count, nor does a number such as Blender's ".001".
bool ends_with_suffix(const Json& json_name, std::string_view word, std::string_view marks) {
  std::string_view name = json_name.is_text() ? json_name.text() : "";
  name = name.substr(0, name.find_last_not_of("0123456789._ ") + 1);
  if (name.size() <= word.size()) return false;
  const std::size_t start = name.size() - word.size();
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return marks.find(name[start - 1]) != std::string_view::npos &&
         std::ranges::equal(name.substr(start), word, {}, lower);
}

/// Early versions also had "character", "rigid" and "vehicle".
pb::Body::Motion omi_motion(std::string_view type) {
  if (type == "static") return pb::Body::STATIC;
  if (type == "kinematic" || type == "character") return pb::Body::KINEMATIC;
  if (type.empty() || type == "dynamic" || type == "rigid" || type == "vehicle")
    return pb::Body::DYNAMIC;
  throw InputError("type", "must be static, kinematic or dynamic, not " + quote(type));
}

/// A shape's sizes are under the name of its type, or in early versions beside it.
Collider collider_of_shape(const Node& node, const Json& shape, Family family) {
  Collider collider{.node = &node, .family = family};
  const std::string_view type = shape["type"].text();
  if (type != "convex" && type != "hull" && type != "trimesh" && type != "mesh") {
    collider.shape = shape;
    return collider;
  }
  const Json fields = shape[type] && !shape[type].is_number() ? shape[type] : shape;
  collider.mesh = fields["mesh"].whole();
  collider.convex = type == "convex" || type == "hull" || fields["convexHull"].flag();
  return collider;
}

}  // namespace

PhysicsReader::PhysicsReader(const gltf::Model& model, const gltf::Nodes& nodes, Notes& notes)
    : model_(&model), nodes_(&nodes), notes_(&notes) {
  // Godot also takes "_col", but that may be short for a column in a level that is not Godot's.
  for (const Node* node : nodes.in_scene()) {
    for (const std::string_view word : kCollisionSuffixes) {
      const bool unmistakable = word.size() > std::string_view("rigid").size();
      if (ends_with_suffix(node->json["name"], word, unmistakable ? "-_$" : "-$")) {
        suffix_marks_ = "-_$";
      }
    }
  }
}

NodePhysics PhysicsReader::read(const Node& node, const NodePhysics& parent) const {
  NodePhysics out{.left_out = parent.left_out || has_suffix(node, "noimp")};
  if (out.left_out) return out;
  node.json["extensions"][kKhronosBodies] ? read_khronos(node, out) : read_omi(node, parent, out);
  if (out.says_nothing()) read_suffix(node, out);
  for (const auto& [name, fields] : node.json["extensions"].members()) {
    if (name == "OMI_physics_gravity" || name.starts_with("OMI_vehicle_")) {
      notes_->add(node, quote(name) + " is not represented on a node");
    }
  }
  return out;
}

void PhysicsReader::read_khronos(const Node& node, NodePhysics& out) const {
  const Json fields = node.json["extensions"][kKhronosBodies];
  out.family = Family::kKhronos;
  out.motion_fields = fields["motion"];
  if (out.motion_fields) {
    out.motion = out.motion_fields["isKinematic"].flag() ? pb::Body::KINEMATIC : pb::Body::DYNAMIC;
  }
  out.collider = read_collider(node, fields["collider"], out.family);
  if (fields["collider"] && !out.collider) notes_->add(node, "its collider has no geometry");
  read_trigger(node, fields["trigger"], out);
  out.joint = fields["joint"];
  out.joint_settings =
      (*model_)["extensions"][kKhronosBodies]["physicsJoints"].follow(out.joint["joint"]);
}

void PhysicsReader::read_omi(const Node& node, const NodePhysics& parent, NodePhysics& out) const {
  const Json lists = (*model_)["extensions"];
  const Json extensions = node.json["extensions"];
  const Json fields = extensions[kOmiBody];
  out.family = Family::kOmi;
  out.collider = read_collider(node, fields["collider"], out.family);
  read_trigger(node, fields["trigger"], out);
  out.joint = extensions["OMI_physics_joint"];
  out.joint_settings = lists["OMI_physics_joint"]["physicsJoints"].follow(out.joint["joint"]);

  // In early versions a body's fields lie bare, and its children name its shapes.
  if (fields["type"].text() == "trigger") {
    out.gathers_triggers = true;
  } else if (fields["motion"] || fields["type"]) {
    out.motion_fields = fields["motion"] ? fields["motion"] : fields;
    out.motion = omi_motion(out.motion_fields["type"].text());
  }
  Json shape =
      lists["OMI_physics_shape"]["shapes"].follow(extensions["OMI_physics_shape"]["shape"]);
  if (!shape) {
    shape = lists["OMI_collider"]["colliders"].follow(extensions["OMI_collider"]["collider"]);
  }
  if (!shape) return;
  const bool is_trigger =
      shape["isTrigger"].flag() || out.gathers_triggers || (parent.gathers_triggers && !out.motion);
  (is_trigger ? out.trigger : out.collider) = collider_of_shape(node, shape, out.family);
}

void PhysicsReader::read_suffix(const Node& node, NodePhysics& out) const {
  const Json mesh = (*model_)["meshes"].follow(node.json["mesh"]);
  const auto has = [&](std::string_view word) { return has_suffix(node, word); };
  const auto either_has = [&](std::string_view word) {
    return has(word) || ends_with_suffix(mesh["name"], word, suffix_marks_);
  };
  out.never_solid = has("navmesh") || has("occonly");
  if (has("vehicle") || has("wheel")) {
    if (suffix_marks_.size() > 1) notes_->add(node, "-vehicle and -wheel are not represented");
  }
  const bool convex = has("rigid") || has("convcolonly") || either_has("convcol");
  if (!convex && !has("colonly") && !either_has("col")) return;
  if (!mesh) return notes_->add(node, "its name asks for a collider, but it has no mesh");
  out.family = Family::kGodotName;
  out.collider = Collider{.node = &node, .convex = convex};
  if (has("rigid")) out.motion = pb::Body::DYNAMIC;
}

void PhysicsReader::read_trigger(const Node& node, const Json& fields, NodePhysics& out) const {
  if (!fields) return;
  out.trigger = read_collider(node, fields, out.family);
  for (const Json& part : fields["nodes"].items()) out.trigger_nodes.insert(part.whole());
  out.gathers_triggers = !out.trigger || !out.trigger_nodes.empty();
  const Json lists =
      (*model_)["extensions"][out.family == Family::kOmi ? kOmiBody : kKhronosBodies];
  out.trigger_filter = lists["collisionFilters"].follow(fields["collisionFilter"]);
}

std::optional<Collider> PhysicsReader::read_collider(const Node& node, const Json& fields,
                                                     Family family) const {
  const Json extensions = (*model_)["extensions"];
  const bool omi = family == Family::kOmi;
  const Json shapes = extensions[omi                                 ? "OMI_physics_shape"
                                 : extensions["KHR_implicit_shapes"] ? "KHR_implicit_shapes"
                                                                     : "KHR_collision_shapes"];
  const Json geometry = fields["geometry"] ? fields["geometry"] : fields;
  Collider collider{.node = &node, .family = family, .mesh = geometry["mesh"].reference()};
  if (const Json shape = shapes["shapes"].follow(geometry["shape"])) {
    collider = collider_of_shape(node, shape, family);
  } else if (geometry["node"]) {
    collider.tree = &nodes_->follow(geometry["node"]);
  } else if (!collider.mesh) {
    return std::nullopt;
  }
  collider.convex = collider.convex || geometry["convexHull"].flag();
  const Json lists = extensions[omi ? kOmiBody : kKhronosBodies];
  collider.material = lists["physicsMaterials"].follow(fields["physicsMaterial"]);
  collider.filter = lists["collisionFilters"].follow(fields["collisionFilter"]);
  return collider;
}

bool PhysicsReader::has_suffix(const Node& node, std::string_view word) const {
  return ends_with_suffix(node.json["name"], word, suffix_marks_);
}

}  // namespace tickwire::level
