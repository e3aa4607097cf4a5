#include "physics/dynamics/joint_rows.hpp"

#include <numbers>

namespace tickwire::physics {
namespace {

Vector centripetal(const Vector& spin, const Vector& arm) { return spin.cross(spin.cross(arm)); }

/// The motion of b's anchor, seen from a point of a.
class Slip {
 public:
  Slip(const JointEnd& a, const Vector& arm_a, const JointEnd& b, const Vector& apart)
      : arm_a_(arm_a),
        arm_b_(b.arm),
        apart_(apart),
        bend_(centripetal(b.velocity.angular, b.arm) - centripetal(a.velocity.angular, arm_a)) {}

  [[nodiscard]] Row along(const Vector& direction, float more_curvature = 0) const {
    return {direction, arm_a_.cross(direction), arm_b_.cross(direction), apart_.dot(direction),
            bend_.dot(direction) + more_curvature};
  }

 private:
  Vector arm_a_;
  Vector arm_b_;
  Vector apart_;
  Vector bend_;
};

Row about(const Vector& axis, float angle) { return {zero(), axis, axis, angle}; }

Row length_row(const JointEnd& a, const JointEnd& b, const Vector& apart) {
  const Vector direction = direction_or(apart, {0, 1, 0});
  const Vector sideways = (b.velocity.at(b.arm) - a.velocity.at(a.arm)).cross(direction);
  constexpr float kShortest = 0.01F;  // Below this the direction changes too fast to foresee.
  const float length = apart.length();
  return Slip(a, a.arm, b, apart)
      .along(direction, length > kShortest ? sideways.length2() / length : 0);
}

float hinge_angle(const Rotation& a, const Rotation& b, float near) {
  const Rotation relative = a.inverse() * b;
  const float angle = 2 * std::atan2(relative.z(), relative.w());
  constexpr float kTurn = 2 * std::numbers::pi_v<float>;
  return angle + kTurn * std::round((near - angle) / kTurn);
}

}  // namespace

JointEnd::JointEnd(const Joint::Mount& mount, const Rotation& body_rotation,
                   const Twist& body_velocity)
    : arm(quatRotate(body_rotation, mount.anchor - mount.body->local_centre())),
      rotation(body_rotation * mount.rotation),
      velocity(body_velocity) {}

JointRows::JointRows(const Joint& joint, const JointEnd& a, const JointEnd& b,
                     const Vector& apart) {
  if (joint.has_two_anchors()) {
    rows[0] = length_row(a, b, apart);
    return;
  }

  const Matrix axes = Matrix(a.rotation).transpose();
  const Vector axis_b = quatRotate(b.rotation, {0, 0, 1});
  const Vector tilt = axes[2].cross(axis_b);
  const auto lock_rotation = [&] {
    const Vector turn = turn_between(a.rotation, b.rotation);
    for (int i = 0; i < 3; ++i) rows[locks++] = about(axes[i], turn.dot(axes[i]));
  };

  if (joint.type == JointType::kSlider) {
    lock_rotation();
    const Slip slip(a, a.arm + apart, b, apart);
    const Vector sliding = b.velocity.at(b.arm) - a.velocity.at(a.arm + apart);
    const Vector coriolis = -2 * a.velocity.angular.cross(sliding);
    for (int i = 0; i < 3; ++i) rows[locks + i] = slip.along(axes[i], coriolis.dot(axes[i]));
    locks += 2;
    return;
  }

  const Slip slip(a, a.arm, b, apart);
  for (int i = 0; i < 3; ++i) rows[locks++] = slip.along(Matrix::getIdentity()[i]);
  if (joint.type == JointType::kFixed) {
    lock_rotation();
  } else if (joint.type == JointType::kHinge) {
    for (int i = 0; i < 2; ++i) rows[locks++] = about(axes[i], tilt.dot(axes[i]));
    rows[locks] = about(axes[2], hinge_angle(a.rotation, b.rotation, joint.position));
  } else {
    rows[locks] =
        about(direction_or(tilt, axes[0]), std::atan2(tilt.length(), axes[2].dot(axis_b)));
  }
}

Vector anchors_apart(const Joint& joint) {
  const Body& a = *joint.a.body;
  const Body& b = *joint.b.body;
  return b.origin() - a.origin() - a.frame().getBasis() * joint.a.anchor +
         b.frame().getBasis() * joint.b.anchor;
}

JointState read(const Joint& joint) {
  const JointEnd a(joint.a, joint.a.body->rotation, joint.a.body->velocity);
  const JointEnd b(joint.b, joint.b.body->rotation, joint.b.body->velocity);
  const JointRows rows(joint, a, b, anchors_apart(joint));
  return {rows.free().position, rows.free().speed(a.velocity, b.velocity),
          joint.load.linear.length(), joint.load.angular.length()};
}

}  // namespace tickwire::physics
