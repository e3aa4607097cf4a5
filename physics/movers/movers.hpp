#pragma once

#include <map>

#include "common/mover/foresight.hpp"
#include "physics/api/progress.hpp"
#include "physics/collision/space.hpp"
#include "physics/world/body_graph.hpp"

namespace tickwire::physics {

/// The bodies that intent steers. A character is at work while its body is kinematic, and a ball
/// while its body is dynamic.
class Movers {
 public:
  struct Steered {
    Body* body = nullptr;
    MoverSettings settings;
    std::optional<Intent> intent;
    MoverState state;
    Vector start = zero();
  };
  using Saved = std::map<BodyId, Steered>;

  Movers(BodyGraph& graph, Space& space) : graph_(graph), space_(space) {}

  void set(Body& body, const MoverSettings& settings);
  void steer(BodyId id, const Intent& intent) { steered_.at(id).intent = intent; }
  /// Gives characters their velocity for the step, and balls their force.
  void drive();

  /// For a character, whose body's own velocity only reports its last move.
  void set_velocity(const Body& body, Vec3 velocity);
  /// A character takes an impulse as a change of its own velocity.
  void knock(const Body& body, const Vector& impulse);
  [[nodiscard]] MoverState state(const Body& body) const;
  [[nodiscard]] Foresight foresight(Body& body) const;

  [[nodiscard]] std::vector<MoverProgress> progress() const;
  void resume(const MoverProgress& progress);

  [[nodiscard]] const Saved& save() const { return steered_; }
  void restore(const Saved& saved);

 private:
  void walk(Steered& character, const CharacterSettings& settings);
  void roll(Steered& ball, const BallSettings& settings);

  BodyGraph& graph_;
  Space& space_;
  std::map<BodyId, Steered> steered_;
};

}  // namespace tickwire::physics
