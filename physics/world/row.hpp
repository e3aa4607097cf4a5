#pragma once

#include "physics/world/body.hpp"

namespace tickwire::physics {

/// A bounded force along one axis between a mover and something that it bears on, for one step.
/// Legs, springs and tyres are all made of rows, so every solver can run every mover. So is the
/// pull of a fluid.
///
/// A row's error is `gap` when the step begins. It grows at the speed of `b`'s point against `a`'s
/// along the axis, less `speed`.
struct Row {
  enum class Kind : std::uint8_t {
    kMotor,   // It keeps the error from changing.
    kSpring,  // It pushes against the error by `stiffness`, and against its change by `damping`.
    kStop,    // It keeps the error from falling below zero, and eases it back without a bounce.
  };

  /// These give the impulse and the angular impulse that a unit of the row comes to on each body.
  [[nodiscard]] Twist on_a() const { return on(arm_a); }
  [[nodiscard]] Twist on_b() const { return on(arm_b); }
  [[nodiscard]] Twist on(const Vector& arm) const {
    return is_torque ? Twist{zero(), axis} : Twist{axis, arm.cross(axis)};
  }

  Kind kind = Kind::kMotor;
  bool is_torque = false;  // It acts about the axis, and not along it.
  Body* a = nullptr;       // It is dynamic, or else the graph's ground.
  Body* b = nullptr;       // This is the mover or the floating body, which is dynamic.
  Vector axis = zero();
  Vector arm_a = zero();  // The arms lead from each body's centre, in world axes.
  Vector arm_b = zero();
  float gap = 0;
  float speed = 0;
  float stiffness = 0;
  float damping = 0;
  float min_force = 0;  // Forces act on `b` along the axis, and on `a` against it.
  float max_force = kUnlimited;
  float force = 0;  // It comes to the solver as a first guess, and leaves as the mean of the step.
};

}  // namespace tickwire::physics
