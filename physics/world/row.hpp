#pragma once

#include "physics/world/body.hpp"

namespace tickwire::physics {

/// A bounded force along one axis between a mover and something that it bears on, for one step.
/// Legs, springs and tyres are all made of rows, so every solver can run every mover.
///
/// A row's error is `gap` when the step begins. It grows at the speed of `b`'s point against `a`'s
/// along the axis, less `speed`.
struct Row {
  enum class Kind : std::uint8_t {
    kMotor,   // It keeps the error from changing.
    kSpring,  // It pushes against the error by `stiffness`, and against its change by `damping`.
    kStop,    // It keeps the error from falling below zero, and eases it back without a bounce.
  };

  Kind kind = Kind::kMotor;
  Body* a = nullptr;  // It is dynamic, or else the graph's ground.
  Body* b = nullptr;  // This is the mover, which is dynamic.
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
