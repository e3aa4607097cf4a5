#include "physics/dynamics/joint_state.hpp"

#include "physics/dynamics/joint_rows.hpp"

namespace tickwire::physics {
namespace {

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

FreeCoordinate free_coordinate_of(const Joint& joint, int coordinate) {
  const JointEnd of_a = end_of(joint.a);
  const JointEnd of_b = end_of(joint.b);
  const JointPose pose(joint.type, of_a, of_b, gather([&](int) { return joint.centres_apart(); }));
  const JointRow row = pose.free_row(coordinate, widen(joint.position),
                                     gather_rotation([&](int) { return joint.pose(); }));
  const auto first = [](const WideVector& v) { return Vector(v.x[0], v.y[0], v.z[0]); };
  return {{first(row.along), first(row.lever_a), first(row.lever_b)}, row.position[0]};
}

JointState state_of(const Joint& joint) {
  const auto [jacobian, position] = free_coordinate_of(joint);
  const Twist& a = joint.a.body->velocity;
  const Twist& b = joint.b.body->velocity;
  const float speed = jacobian.along.dot(b.linear - a.linear) +
                      (jacobian.lever_b.dot(b.angular) - jacobian.lever_a.dot(a.angular));
  return {position, speed, joint.load.linear.length(), joint.load.angular.length()};
}

}  // namespace tickwire::physics
