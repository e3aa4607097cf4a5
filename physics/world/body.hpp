#pragma once

#include <vector>

#include <BulletCollision/CollisionDispatch/btCollisionObject.h>

#include "physics/api/definitions.hpp"
#include "physics/geometry/collider.hpp"
#include "physics/world/roster.hpp"

namespace tickwire::physics {

struct Body;
struct Joint;
struct Pair;

struct Link {
  Body* other;
  Pair* pair;
};

/// A stretch of steady motion within a step. Time counts in steps.
struct Leg {
  float start;
  Vector shift;  // So far, at its start.
  Rotation rotation;
  Twist rate;
};

/// What an impulse does to a body: the inverses of its mass, by axis, and of its inertia.
struct Mobility {
  Vector linear = zero();
  Matrix angular = diagonal(zero());

  [[nodiscard]] Twist apply(const Twist& impulse) const {
    const Vector& moment = impulse.angular;  // The matrix is symmetric, so rows serve as columns.
    return {from_quad(quad(linear) * quad(impulse.linear)),
            from_quad(quad(angular[0]) * moment.x() + quad(angular[1]) * moment.y() +
                      quad(angular[2]) * moment.z())};
  }
};

/// Bullet's transform holds the origin of the shape. Velocities and moves are those of the
/// centre: the centre of mass of a dynamic body, and the origin of any other.
struct Body : btCollisionObject {
  Body(BodyId body_id, const BodyDef& definition);

  /// Derives what follows from the shape and the properties.
  void configure(const Shape& new_shape, const Properties& new_properties);
  void place(const Vector& position, const Rotation& new_rotation);
  void set_velocity(const Twist& wanted);
  /// Goes to the end of its move.
  void finish_move();

  [[nodiscard]] bool is_dynamic() const { return properties.motion == Motion::kDynamic; }
  [[nodiscard]] bool walks() const {
    return is_character && properties.motion == Motion::kKinematic;
  }
  [[nodiscard]] bool is_awake() const { return awake_place != kUnlisted; }
  [[nodiscard]] const Collider& collider() const { return shape.collider(); }
  [[nodiscard]] const Frame& frame() const { return getWorldTransform(); }
  [[nodiscard]] const Vector& origin() const { return frame().getOrigin(); }
  [[nodiscard]] Vector centre() const { return origin() + centre_offset; }
  [[nodiscard]] Vector local_centre() const {
    return is_dynamic() ? collider().distribution.centre : zero();
  }
  [[nodiscard]] Mobility mobility() const;
  /// The change of velocity from an impulse, or the acceleration from a force, on a lever.
  [[nodiscard]] Twist response(const Twist& wrench, const Vector& lever) const;
  [[nodiscard]] BodyState state() const;

  // What the search for contacts reads of each neighbour comes first, to share a cache line.
  Bounds reach;  // Of all that it may touch in this step.
  int awake_place = kUnlisted;
  float swing = 0;     // The most that this step's turn moves any point of it.
  float fall = 0;      // The most by which its acceleration can add to this step's move.
  double mileage = 0;  // The most that any point of it has moved in all its life.
  Shape shape;
  Properties properties;

  Rotation rotation;
  Vector centre_offset = zero();  // From the origin, in world axes.
  Twist velocity;
  Twist acceleration;  // From gravity and forces, for this step.
  float inverse_mass = 0;
  float crowding = 1;    // A constraint on it may count on its mass divided by this.
  float neighbours = 0;  // Counted afresh in each step, to find its crowding.
  float arm = 0;         // How far its core reaches from its centre.
  Bounds bounds;

  /// The shift and turn of this step: foreseen until the solver has run, and actual after it.
  Twist move;
  Rotation end_rotation;
  std::vector<Leg> legs;  // Empty, unless the move had bends.
  float travel = 0;       // The most that any point of it moves in this step.

  std::vector<Link> links;  // To the bodies whose boxes overlap its own.
  std::vector<Joint*> joints;
  int trigger_links = 0;
  int solver_place = 0;
  float effort = 0;  // The substeps that its island last asked for; none if it is new.
  float rest_seconds = 0;
  float last_speed = 0;
  float dwelling_seconds = 0;
  Vector dwelling_origin = zero();
  Rotation dwelling_rotation = Rotation::getIdentity();

  BodyId id;
  std::uint32_t teleports = 0;
  bool is_character = false;
  BodyId stands_on{};
  int unreported_place = kUnlisted;
  int unhashed_place = kUnlisted;
  int unsaved_place = kUnlisted;
  std::uint64_t hash = 0;
};

using AwakeBodies = Roster<Body, &Body::awake_place>;

}  // namespace tickwire::physics
