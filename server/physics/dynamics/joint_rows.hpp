#pragma once

#include <array>

#include "physics/dynamics/joint.hpp"

namespace tickwire::physics {

/// One direction of relative motion between two bodies.
struct Row {
  Vector along = zero();
  Vector lever_a = zero();
  Vector lever_b = zero();
  float position = 0;
  float curvature = 0;  // The acceleration of the position that comes from turning alone.

  void subtract(const Row& other, float share) {
    along = from_quad(quad(along) - quad(other.along) * share);
    lever_a = from_quad(quad(lever_a) - quad(other.lever_a) * share);
    lever_b = from_quad(quad(lever_b) - quad(other.lever_b) * share);
    position -= other.position * share;
    curvature -= other.curvature * share;
  }

  [[nodiscard]] float speed(const Twist& a, const Twist& b) const {
    const Quad terms = quad(along) * (quad(b.linear) - quad(a.linear)) +
                       quad(lever_b) * quad(b.angular) - quad(lever_a) * quad(a.angular);
    return terms[0] + terms[1] + terms[2];
  }
};

/// One side of a joint at some moment, in world axes.
struct JointEnd {
  JointEnd(const Joint::Mount& mount, const Rotation& body_rotation, const Twist& body_velocity);

  Vector arm;  // From the body's centre to the anchor.
  Rotation rotation;
  Twist velocity;
};

/// The directions that a joint locks at zero, and after them the one that it leaves free.
struct JointRows {
  /// `apart` runs from the anchor on a to the anchor on b.
  JointRows(const Joint& joint, const JointEnd& a, const JointEnd& b, const Vector& apart);
  JointRows() = default;

  [[nodiscard]] const Row& free() const { return rows[locks]; }

  int locks = 0;
  std::array<Row, Joint::kMaxLocks + 1> rows;
};

/// From the anchor on a to the anchor on b, as the bodies stand.
Vector anchors_apart(const Joint& joint);
JointState read(const Joint& joint);

}  // namespace tickwire::physics
