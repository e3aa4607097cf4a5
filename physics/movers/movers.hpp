#pragma once

#include <map>

#include "common/mover/foresight.hpp"
#include "physics/api/progress.hpp"
#include "physics/world/body.hpp"

namespace tickwire::physics {

class Simulation;

/// The bodies that intent steers. A character is at work while its body is kinematic, and a ball
/// while its body is dynamic.
class Movers {
 public:
  explicit Movers(Simulation& simulation) : simulation_(simulation) {}

  void set(Body& body, const MoverSettings& settings);
  void steer(BodyId id, const Intent& intent) { steered_.at(id).intent = intent; }
  /// Gives characters their velocity for the step, and balls their force.
  void drive();

  /// For a character, whose body's own velocity only reports its last move.
  void set_velocity(const Body& body, Vec3 velocity);
  [[nodiscard]] MoverState state(const Body& body) const;
  [[nodiscard]] Foresight foresight(Body& body) const;

  [[nodiscard]] std::vector<MoverProgress> progress() const;
  void resume(const MoverProgress& progress);

 private:
  struct Steered {
    Body* body = nullptr;
    MoverSettings settings;
    std::optional<Intent> intent;
    MoverState state;
    Vector start = zero();
  };

  void walk(Steered& character, const CharacterSettings& settings);
  void roll(Steered& ball, const BallSettings& settings);

  Simulation& simulation_;
  std::map<BodyId, Steered> steered_;
};

}  // namespace tickwire::physics
