#pragma once

#include <optional>

#include "physics/api/definitions.hpp"
#include "proto/scene.pb.h"

namespace tickwire {

/// A joint as far as its message tells it. Anchors that are left out depend on the bodies.
struct JointPlan {
  physics::JointDef definition;  // Without bodies and anchors.
  std::optional<Vec3> anchor;
  std::optional<Vec3> anchor_b;
};

/// Checks every field but the name and the bodies. Throws InputError.
JointPlan read_joint(const pb::Joint& joint);

}  // namespace tickwire
