#pragma once

#include <vector>

#include "common/workers.hpp"
#include "physics/world/body_set.hpp"

namespace tickwire::physics {

/// A constraint as a stiff, damped spring, in the form of Erin Catto's "soft step".
struct Softness {
  float rate = 0;        // How much speed each unit of error asks for.
  float mass_scale = 1;  // The share of the wanted impulse that is applied.
  float leak = 0;        // The share of the impulse so far that is given back.

  /// As stiff as a substep can follow. Any stiffer, and deep stacks ring.
  static Softness stiffest(float seconds, float damping_ratio) {
    constexpr float kPhase = 1.1F;  // Its swing advances by so many radians in a substep.
    const float damped = 2 * damping_ratio + kPhase;
    const float leak = 1 / (1 + kPhase * damped);
    return {kPhase / seconds / damped, 1 - leak, leak};
  }
  static Softness of_joints(float seconds) { return stiffest(seconds, /*damping_ratio=*/2); }
};

/// Some of the islands of one solver run. A pass that only some islands need leaves the lanes of
/// the others alone, so that no island's result depends on those that it is solved beside.
class IslandSet {
 public:
  void clear(int island_count) {
    flags_.assign(island_count, 0);
    is_empty_ = true;
  }
  void add(int island) {
    flags_[island] = -1;
    is_empty_ = false;
  }
  /// Keeps the islands for which `stays(island)` holds.
  template <typename Predicate>
  void keep_if(const Predicate& stays) {
    is_empty_ = true;
    for (int island = 0; island < std::ssize(flags_); ++island) {
      if (flags_[island] != 0 && !stays(island)) flags_[island] = 0;
      is_empty_ &= flags_[island] == 0;
    }
  }

  /// It has all bits set for a member, as a lane of a mask does.
  [[nodiscard]] int flag(int island) const { return flags_[island]; }
  [[nodiscard]] bool contains(int island) const { return flags_[island] != 0; }
  [[nodiscard]] bool is_empty() const { return is_empty_; }

 private:
  std::vector<int> flags_;
  bool is_empty_ = true;
};

/// The bodies of one solver run, by their places: first a place that stands for all that
/// keep still, then the dynamic bodies, then the kinematic ones that move.
struct SolverBodies {
  [[nodiscard]] bool is_dynamic(int place) const { return place > 0 && place <= dynamic_count; }

  [[nodiscard]] int island_of(int a, int b) const { return std::max(islands[a], islands[b]); }

  Workers* workers = nullptr;  // They share the passes of this run.
  PerBody<int> places;
  int dynamic_count = 0;
  std::vector<int> islands;  // They count from 1; a body that is not dynamic has 0.
  std::vector<Twist> velocities;
  std::vector<Twist> moves;  // They count from the start of the step.
  std::vector<Rotation> rotations;
  std::vector<Mobility> mobilities;
  std::vector<float> mass_splits;
  std::vector<Twist> accelerations;
};

}  // namespace tickwire::physics
