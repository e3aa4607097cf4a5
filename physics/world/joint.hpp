#pragma once

#include <array>

#include "physics/world/body.hpp"

namespace tickwire::physics {

inline bool has_two_anchors(JointType type) {
  return type == JointType::kDistance || type == JointType::kSpring;
}

/// Holds `b` to `a`. A joint to the world has a static stand-in as its `a`.
struct Joint {
  static constexpr int kMaxLocks = 6;

  /// Where a joint sits on a body, in the body's frame. The axis is its Z.
  struct Mount {
    Body* body;
    Vector anchor;
    Rotation rotation;

    /// From the body's centre to the anchor, in the body's frame.
    [[nodiscard]] Vector arm() const { return anchor - body->local_centre(); }
  };

  /// The forces along the joint's one free coordinate.
  struct Drive {
    float spring = 0;
    float motor = 0;
    float lower = 0;
    float upper = 0;
  };

  struct Limits {
    float min;
    float max;
  };

  struct Spring {
    float rest;
    float stiffness;
    float damping;
  };

  Joint(JointId joint_id, const JointDef& definition, Body& first, Body& second);

  [[nodiscard]] Body& other(const Body& body) const { return *(a.body == &body ? b : a).body; }
  /// From the centre of `a` to that of `b`.
  [[nodiscard]] Vector centres_apart() const {
    return b.body->origin_from(*a.body) + (b.body->centre_offset - a.body->centre_offset);
  }
  [[nodiscard]] bool lets_bodies_collide() const {
    return settings.collide.value_or(has_two_anchors(type));
  }
  /// These two fill in what the settings leave to defaults.
  [[nodiscard]] Limits limits() const;
  [[nodiscard]] Spring spring() const;
  /// Whether its motor has somewhere to go.
  [[nodiscard]] bool is_driving() const;
  /// The end that a change to the joint disturbs. A static one may be the floor under everything.
  [[nodiscard]] Body& loose_end() const {
    return *(b.body->is_static() && !a.body->is_static() ? a : b).body;
  }

  JointId id;
  JointType type;
  Mount a;
  Mount b;
  JointSettings settings;
  float first_position = 0;

  float position = 0;  // As of the last step, if it is driven. A hinge's counts whole turns.
  Twist load;          // The mean force and torque on `b` over the last step.
  bool broken = false;

  // Kept from step to step, as the solver's first guess.
  std::array<float, kMaxLocks> lock_forces{};
  Drive drive_forces;
};

}  // namespace tickwire::physics
