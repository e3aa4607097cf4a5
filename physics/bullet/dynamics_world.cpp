#include "physics/bullet/dynamics_world.hpp"

#include "physics/bullet/surfaces.hpp"
#include "physics/dynamics/materials.hpp"

namespace tickwire::physics::bullet {

bool Dispatcher::needBroadphaseCollision(btBroadphaseProxy* first,
                                         btBroadphaseProxy* second) const {
  const Body& a = body_of(static_cast<btCollisionObject*>(first->m_clientObject));
  const Body& b = body_of(static_cast<btCollisionObject*>(second->m_clientObject));
  const auto senses = [](const Body& one, const Body& other) {
    return !one.properties.trigger && (one.properties.mask & other.properties.layer) != 0;
  };
  return senses(a, b) && senses(b, a) && (a.is_dynamic() || b.is_dynamic());
}

bool Dispatcher::needsCollision(const btCollisionObject* first, const btCollisionObject* second) {
  return btCollisionDispatcher::needsCollision(first, second) &&
         space_.belong_together(body_of(first), body_of(second));
}

bool Dispatcher::needsResponse(const btCollisionObject* first, const btCollisionObject* second) {
  const Body& a = body_of(first);
  const Body& b = body_of(second);
  if (!btCollisionDispatcher::needsResponse(first, second)) return false;
  if (!a.walks() && !b.walks()) return space_.belong_together(a, b);
  const Pair* pair = find_pair(a, b);
  return pair != nullptr && pair->needs_solving();
}

DynamicsWorld::DynamicsWorld(const Space& space)
    : Machinery(space),
      btDiscreteDynamicsWorld(&dispatcher, &broad_phase, &constraint_solver, &configuration) {
  getPairCache()->setOverlapFilterCallback(&dispatcher);
  setForceUpdateAllAabbs(false);
  use_part_materials();
  getSolverInfo().m_solverMode |= SOLVER_ENABLE_FRICTION_DIRECTION_CACHING;
  getDispatchInfo().m_allowedCcdPenetration = 0;  // Or no move under 4 cm would be swept.
}

/// Bullet would search all the pairs for each body that it takes out.
DynamicsWorld::~DynamicsWorld() {
  btBroadphasePairArray& pairs = getPairCache()->getOverlappingPairArray();
  while (pairs.size() > 0) {
    const btBroadphasePair& last = pairs[pairs.size() - 1];
    getPairCache()->removeOverlappingPair(last.m_pProxy0, last.m_pProxy1, &dispatcher);
  }
}

void DynamicsWorld::step(float seconds, std::span<btTypedConstraint* const> constraints) {
  for (btTypedConstraint* constraint : constraints) addConstraint(constraint);
  stepSimulation(seconds, /*maxSubSteps=*/0);  // That takes one step of just this length.
  m_constraints.resize(0);
  releasePredictiveContacts();  // They are not touches.
}

/// A contact that a sweep predicts swallows the bounce, and most of the impulse that an event would
/// report. Without one, the sweep stops the body at the surface, and it hits in the next step. So
/// one is kept only where a kinematic surface would by then have passed the body.
void DynamicsWorld::createPredictiveContacts(btScalar seconds) {
  btDiscreteDynamicsWorld::createPredictiveContacts(seconds);
  for (int i = 0; i < m_predictiveManifolds.size(); ++i) {
    btPersistentManifold& manifold = *m_predictiveManifolds[i];
    const Body& target = body_of(manifold.getBody1());
    const float advance = target.move.linear.dot(manifold.getContactPoint(0).m_normalWorldOnB);
    if (target.is_dynamic() || advance < manifold.getBody0()->getCcdSweptSphereRadius()) {
      manifold.clearManifold();
    }
  }
}

void DynamicsWorld::solveConstraints(btContactSolverInfo& info) {
  visit_manifolds([&](btPersistentManifold& manifold) {
    const Body& a = body_of(manifold.getBody0());
    const Body& b = body_of(manifold.getBody1());
    // Bullet's own rule would hold boxes back from tipping, and leave a ball spinning for ever.
    const float arm = rolling_arm(a, b);
    const Pair* pair = a.walks() || b.walks() ? find_pair(a, b) : nullptr;
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
      btManifoldPoint& point = manifold.getContactPoint(i);
      point.m_combinedRollingFriction = point.m_combinedSpinningFriction = arm;
      aim_friction(a, b, info.m_timeStep, point);
      if (pair == nullptr) continue;
      if (!pair->needs_solving()) point.m_appliedImpulse = 0;
      if (is_slippery(*pair, point.m_normalWorldOnB * (pair->a == &a ? -1 : 1))) {
        point.m_combinedFriction = point.m_combinedRollingFriction = 0;
      }
    }
  });
  btDiscreteDynamicsWorld::solveConstraints(info);
}

}  // namespace tickwire::physics::bullet
