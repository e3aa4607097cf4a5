#pragma once

#include <optional>

#include "scene/level/node_physics.hpp"

namespace tickwire::level {

/// One side of a joint: a frame, and the body that carries it.
struct JointEnd {
  const Node* frame = nullptr;
  std::uint32_t body = 0;  // Zero stands for the world.
  double inverse_mass = 0;
  glm::dmat3 inertia{0};  // It is taken about the centre of mass, in world space.
  glm::dvec3 centre_of_mass{0};
};

/// Finds the joint that is nearest to a level's limits and drives, which can describe any set of
/// the six degrees of freedom. Gives nothing if none comes near. Throws InputError.
std::optional<pb::Joint> joint_of(const NodePhysics& physics, const JointEnd& first,
                                  const JointEnd& second, Notes& notes);

}  // namespace tickwire::level
