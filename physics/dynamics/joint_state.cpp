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

JointState state_of(const Joint& joint) {
  const JointEnd of_a = end_of(joint.a);
  const JointEnd of_b = end_of(joint.b);
  const JointPose pose(joint.type, of_a, of_b, gather([&](int) { return joint.centres_apart(); }));
  const Row row = pose.free_row(widen(joint.position));
  return {row.position[0], row.speed(of_a.velocity, of_b.velocity)[0], joint.load.linear.length(),
          joint.load.angular.length()};
}

}  // namespace tickwire::physics
