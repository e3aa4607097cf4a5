#pragma once

#include <vector>

#include "common/mover/wheel_pose.hpp"
#include "proto/mover.pb.h"

namespace tickwire {

void add_wheel(pb::Wheels& message, const WheelPose& pose, float radius);

/// Gives one pose for each of the vehicle's wheels, a share of the way from one message to the
/// next. A wheel that a message leaves out is at rest in it.
void blend_wheels(const pb::Vehicle& vehicle, const pb::Wheels& from, const pb::Wheels& to,
                  float share, std::vector<WheelPose>& poses);

}  // namespace tickwire
