#pragma once

#include <functional>
#include <vector>

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>

#include "physics/collision/broad_phase.hpp"
#include "physics/collision/pair_cache.hpp"

namespace tickwire::physics {

/// Bullet's collision world: it knows which bodies are near each other.
class Space {
 public:
  explicit Space(std::vector<Event>& events) : pairs_(events) {}

  void add(Body& body);
  void remove(Body& body) { world_.removeCollisionObject(&body); }
  /// After a teleport, or a change of shape, properties or joints.
  void review(Body& body);
  /// Fits a body's box to its reach. This may drop pairs.
  void fit(Body& body);
  /// Makes a body's box hold more. Every pair stays.
  void extend(Body& body, const Bounds& more);
  /// Links the bodies whose boxes have come to overlap.
  void find_pairs();

  /// Visits the bodies that a box may meet as it travels.
  void visit(const Bounds& box, const Vector& travel, const std::function<void(Body&)>& visitor);

 private:
  void set_box(Body& body, const Bounds& box);

  PairCache pairs_;
  BroadPhase broad_phase_{pairs_};
  btCollisionWorld world_{nullptr, &broad_phase_, nullptr};
};

}  // namespace tickwire::physics
