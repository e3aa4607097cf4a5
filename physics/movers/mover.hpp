#pragma once

#include <map>
#include <memory>
#include <optional>

#include "physics/collision/space.hpp"
#include "physics/movers/chassis.hpp"
#include "physics/world/body_graph.hpp"
#include "physics/world/row.hpp"

namespace tickwire::physics {

/// What a mover was told to be, and what follows from that. Saves share it.
struct MoverSetup {
  MoverSettings settings;
  // These two are as they were given. A character's body has others.
  Shape shape;
  Properties properties;

  std::optional<Shape> crouched_shape;
  std::optional<Chassis> chassis;
};

struct Mover {
  std::shared_ptr<const MoverSetup> setup;
  std::optional<Intent> intent;
  MoverMemory state;
};

/// The parts of a world that a mover works in.
struct MoverWorld {
  BodyGraph& graph;
  Space& space;
  std::map<BodyId, Mover> movers;
};

/// Whether a body takes up the weight of this mass. One that is far lighter would be pressed
/// through the floor, so a mover goes over it as over a fixed one.
inline bool bears(const Body& ground, float mass) {
  constexpr float kMostRatio = 100;
  return ground.is_dynamic() &&
         (kMostRatio * ground.properties.mass >= mass || !ground.joints.empty());
}

/// The shift of a body's point in a move. It follows the turn, so that a turntable carries its load
/// round and not off.
inline Vector shift_at(const Body& body, const Twist& move, const Vector& point) {
  if (move.angular.isZero()) return move.linear;
  const Vector arm = point - body.centre();
  return move.linear + quatRotate(rotation_by(move.angular), arm) - arm;
}

}  // namespace tickwire::physics
