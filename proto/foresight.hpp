#pragma once

#include <vector>

#include "proto/mover.hpp"

namespace tickwire {

namespace pb {
class Ball;
class Character;
class MoverState;
}  // namespace pb

/// A plane that a character's position cannot cross.
struct MoverPlane {
  Vec3 normal{0, 1, 0};
  float gap = 0;  // From the position in the state that it comes with.
  Vec3 velocity{0};
};

/// A character with the planes that it may meet in the next quarter of a second. That is enough
/// for a client to run its own inputs ahead of the server.
struct Foresight {
  MoverState state;
  std::vector<MoverPlane> planes;

  /// Moves the character and the planes on by one tick.
  void step(const CharacterSettings& settings, const Intent& intent, float seconds);
};

Foresight to_foresight(const pb::MoverState& message);
void assign(pb::MoverState& message, const Foresight& foresight);

/// With the default for each field that is left out. These do not check ranges.
CharacterSettings to_settings(const pb::Character& message);
BallSettings to_settings(const pb::Ball& message);

}  // namespace tickwire
