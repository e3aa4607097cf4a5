#pragma once

#include <span>

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

#include "physics/bullet/constraints.hpp"
#include "physics/bullet/mirror.hpp"
#include "physics/collision/space.hpp"

namespace tickwire::physics::bullet {

/// Lets Bullet collide just the bodies that our own step would.
class Dispatcher final : public btCollisionDispatcher, public btOverlapFilterCallback {
 public:
  Dispatcher(btCollisionConfiguration& configuration, const Space& space)
      : btCollisionDispatcher(&configuration), space_(space) {}

  /// Bullet asks this only as two boxes come to overlap, and the other two in every step.
  bool needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const override;
  bool needsCollision(const btCollisionObject* first, const btCollisionObject* second) override;
  bool needsResponse(const btCollisionObject* first, const btCollisionObject* second) override;

 private:
  const Space& space_;
};

/// Bullet's world needs these to be made before it, and to outlive it.
struct Machinery {
  explicit Machinery(const Space& space) : dispatcher(configuration, space) {}

  btDefaultCollisionConfiguration configuration;
  Dispatcher dispatcher;
  btDbvtBroadphase broad_phase;
  ConstraintSolver constraint_solver;
};

/// Bullet's world, with its solver settings as they come. Its bodies are mirrors that outlive it.
///
/// Worlds on several threads share nothing that bears on results. Bullet's profiler is compiled
/// out, its global settings are only read, and the two counters that it adds to are never read.
class DynamicsWorld final : private Machinery, public btDiscreteDynamicsWorld {
 public:
  explicit DynamicsWorld(const Space& space);
  ~DynamicsWorld() override;

  void step(float seconds, std::span<btTypedConstraint* const> constraints);

  template <typename Visitor>
  void visit_mirrors(const Visitor& visit) {
    for (int i = 0; i < m_collisionObjects.size(); ++i) {
      visit(*static_cast<Mirror*>(m_collisionObjects[i]));
    }
  }

  /// Visits the manifolds that have points.
  template <typename Visitor>
  void visit_manifolds(const Visitor& visit) {
    for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
      btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(i);
      if (manifold.getNumContacts() > 0) visit(manifold);
    }
  }

 private:
  /// A kinematic body comes with its velocity, so Bullet need not derive that from its moves.
  void saveKinematicState(btScalar /*seconds*/) override {}
  void createPredictiveContacts(btScalar seconds) override;
  void solveConstraints(btContactSolverInfo& info) override;
};

}  // namespace tickwire::physics::bullet
