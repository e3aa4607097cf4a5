#pragma once

#include <vector>

#include "physics/dynamics/solver.hpp"

namespace tickwire::physics {

/// When many constraints each correct one light body in full, as crates on a tray do, they
/// overshoot together and shake it ever harder. So each may count on only a share of its mass.
class MassSplitting {
 public:
  explicit MassSplitting(float step_seconds) : step_seconds_(step_seconds) {}

  /// Sets the `mass_split` of the awake bodies.
  void update(const AwakeBodies& awake, const Constraints& active, SolverMemories& memories);

 private:
  void add_neighbour(const Body& body, const Body& other);

  float step_seconds_;
  std::vector<float> neighbours_;  // They are counted by awake place.
};

}  // namespace tickwire::physics
