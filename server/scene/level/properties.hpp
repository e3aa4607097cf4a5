#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "physics/api/shape.hpp"
#include "scene/level/node_physics.hpp"

/// These turn a level's motions, materials and filters into body fields. They throw InputError.
namespace tickwire::level {

void set_motion(const Node& node, const NodePhysics& physics, pb::Body& body, Notes& notes);
/// It leaves a centre that the node's extras gave.
void set_centre_of_mass(const Node& node, const Json& motion, pb::Body& body);
/// A body's inertia follows from its shape, so this only says where the level asks for another.
void compare_inertia(const Node& node, const Json& motion, const pb::Body& body,
                     const physics::Shape& shape, Notes& notes);

void set_material(const Collider& collider, pb::Body& body, Notes& notes);

/// Gives each of a level's collision systems a layer. The first layer stays that of all bodies that
/// have no filter, such as players, and no filter shuts it out.
class Layers {
 public:
  struct Bits {
    bool operator==(const Bits&) const = default;

    std::uint32_t layer = 1;
    std::uint32_t mask = 0xFFFFFFFF;
  };

  explicit Layers(const gltf::Model& model);

  /// The filter may be absent.
  Bits read(const Node& node, const Json& filter, Notes& notes) const;

 private:
  std::map<std::string_view, std::uint32_t> bits_;  // A system that got no layer has zero.
};

}  // namespace tickwire::level
