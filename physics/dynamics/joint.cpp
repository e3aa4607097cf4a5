#include "physics/dynamics/joint.hpp"

#include "physics/dynamics/joint_rows.hpp"

namespace tickwire::physics {
namespace {

Joint::Mount mount_on(Body& body, Vec3 anchor, Vec3 axis) {
  const Rotation upright = shortestArcQuat({0, 0, 1}, to_bullet(axis).normalized());
  return {&body, body.frame().invXform(to_bullet(anchor)), body.rotation.inverse() * upright};
}

/// The same end in every lane.
JointEnd end_of(const Joint::Mount& mount) {
  const Body& body = *mount.body;
  const WideRotation rotation = gather_rotation([&](int) { return body.rotation; });
  return {rotation * gather([&](int) { return mount.arm(); }),
          rotation * gather_rotation([&](int) { return mount.rotation; }),
          {gather([&](int) { return body.velocity.linear; }),
           gather([&](int) { return body.velocity.angular; })}};
}

}  // namespace

Joint::Joint(JointId joint_id, const JointDef& definition, Body& first, Body& second)
    : id(joint_id), type(definition.type), settings(definition.settings) {
  const Vec3 far_anchor = has_two_anchors(type) ? definition.anchor_b : definition.anchor;
  a = mount_on(first, definition.b ? definition.anchor : far_anchor, definition.axis);
  b = mount_on(second, definition.b ? far_anchor : definition.anchor, definition.axis);
  first_position = position = glm::distance(definition.anchor, far_anchor);
}

bool Joint::is_driving() const {
  const auto& motor = settings.motor;
  if (!motor || motor->max_force == 0) return false;
  constexpr float kArrived = 1e-3F;
  const float onward = motor->speed == 0 ? position : std::copysign(kUnlimited, motor->speed);
  const float goal = std::clamp(motor->target.value_or(onward), settings.min, settings.max);
  return std::abs(goal - position) > kArrived;
}

JointState Joint::state() const {
  const JointEnd of_a = end_of(a);
  const JointEnd of_b = end_of(b);
  const JointPose pose(type, of_a, of_b, gather([&](int) { return centres_apart(); }));
  const Row row = pose.free_row(widen(position));
  return {row.position[0], row.speed(of_a.velocity, of_b.velocity)[0], load.linear.length(),
          load.angular.length()};
}

}  // namespace tickwire::physics
