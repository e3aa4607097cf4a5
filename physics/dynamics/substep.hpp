#pragma once

#include <vector>

#include "physics/world/body_set.hpp"

namespace tickwire::physics {

/// A constraint as a stiff, damped spring, in the form of Erin Catto's "soft step".
struct Softness {
  float rate = 0;        // How much speed each unit of error asks for.
  float mass_scale = 1;  // The share of the wanted impulse that is applied.
  float leak = 0;        // The share of the impulse so far that is given back.

  /// As stiff as a substep can follow. Any stiffer, and deep stacks ring.
  static Softness stiffest(float seconds, float damping_ratio) {
    constexpr float kPhase = 1.1F;  // Of its swing, in a substep.
    const float damped = 2 * damping_ratio + kPhase;
    const float leak = 1 / (1 + kPhase * damped);
    return {kPhase / seconds / damped, 1 - leak, leak};
  }
};

/// The bodies of one solver run, by their places: first a place that stands for all that
/// keep still, then the dynamic bodies, then the kinematic ones that move.
struct SolverBodies {
  [[nodiscard]] bool is_dynamic(int place) const { return place > 0 && place <= dynamic_count; }

  PerBody<int> places;
  int dynamic_count = 0;
  std::vector<Twist> velocities;
  std::vector<Twist> moves;  // Since the step began.
  std::vector<Rotation> rotations;
  std::vector<Mobility> mobilities;
  std::vector<float> mass_splits;
  std::vector<Twist> accelerations;
};

}  // namespace tickwire::physics
