#pragma once

#include <vector>

#include "common/mover/mover.hpp"

namespace tickwire {

/// A plane that a character's position cannot cross.
struct MoverPlane {
  Vec3 normal{0, 1, 0};
  float gap = 0;  // From the position in the state that it comes with.
  Vec3 velocity{0};
};

/// A character with the planes that it may meet in the next quarter of a second. That is enough
/// for a client to run its own inputs ahead of the server.
struct PlanePrediction {
  MoverState state;
  std::vector<MoverPlane> planes;

  /// Moves the character and the planes on by one tick.
  void step(const CharacterSettings& settings, const Intent& intent, float seconds);
};

}  // namespace tickwire
