#pragma once

#include <array>

#include "physics/body.hpp"

namespace tickwire::physics {

/// Holds `b` to `a`. A joint to the world has a static stand-in as its `a`.
struct Joint {
  static constexpr int kMaxLocks = 6;

  /// Where a joint sits on a body, in the body's frame. The axis is its Z.
  struct Mount {
    Body* body;
    Vector anchor;
    Rotation rotation;
  };

  /// What acts along the joint's one free coordinate, as forces or as impulses.
  struct Drive {
    float spring = 0;
    float motor = 0;
    float lower = 0;
    float upper = 0;

    [[nodiscard]] float total() const { return spring + motor + lower - upper; }
    Drive operator*(float factor) const {
      return {spring * factor, motor * factor, lower * factor, upper * factor};
    }
  };

  Joint(JointId joint_id, const JointDef& definition, Body& first, Body& second);

  [[nodiscard]] Body& other(const Body& body) const { return *(a.body == &body ? b : a).body; }
  [[nodiscard]] bool has_two_anchors() const {
    return type == JointType::kDistance || type == JointType::kSpring;
  }
  [[nodiscard]] bool lets_bodies_collide() const {
    return settings.collide.value_or(has_two_anchors());
  }
  /// Whether its motor has somewhere to go.
  [[nodiscard]] bool is_driving() const;

  JointId id;
  JointType type;
  Mount a;
  Mount b;
  JointSettings settings;
  float first_position = 0;

  float position = 0;  // As of the last step. A hinge's counts whole turns.
  Twist load;          // The mean force and torque on `b` over the last step.
  bool broken = false;

  // Kept from step to step, as the solver's first guess.
  std::array<float, kMaxLocks> lock_forces{};
  Drive drive_forces;
};

}  // namespace tickwire::physics
