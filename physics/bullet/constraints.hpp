#pragma once

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/ConstraintSolver/btTypedConstraint.h>

#include "physics/dynamics/joint_state.hpp"
#include "physics/world/row.hpp"

namespace tickwire::physics::bullet {

/// What some constraints bear in one step. Each constraint's user pointer leads to one of these.
struct Load {
  float most_force = kUnlimited;  // No one row gives more than these.
  float most_torque = kUnlimited;
  Twist on_b;  // The torque is about the centre of `b`.
};

/// A row in Bullet's solver: of a mover, or of a joint's limit, motor or spring.
class RowConstraint final : public btTypedConstraint {
 public:
  /// The Jacobian stands in for the row's own bodies, axis and arms. A stop that has been passed
  /// eases back no faster than `top_recovery`.
  RowConstraint(btRigidBody& a, btRigidBody& b, const Jacobian& jacobian, const Row& row,
                float top_recovery, Load& load);

  void getInfo1(btConstraintInfo1* info) override;
  void getInfo2(btConstraintInfo2* info) override;
  void setParam(int /*parameter*/, btScalar /*value*/, int /*axis*/) override {}
  [[nodiscard]] btScalar getParam(int /*parameter*/, int /*axis*/) const override { return 0; }

 private:
  Jacobian jacobian_;
  Row row_;
  float top_recovery_;
};

/// This is Bullet's solver, with soft rows that are stable however soft, and with loads.
class ConstraintSolver final : public btSequentialImpulseConstraintSolver {
 protected:
  void convertJoints(btTypedConstraint** constraints, int count,
                     const btContactSolverInfo& info) override;
  void convertContacts(btPersistentManifold** manifolds, int count,
                       const btContactSolverInfo& info) override;
  btScalar solveGroupCacheFriendlyFinish(btCollisionObject** bodies, int count,
                                         const btContactSolverInfo& info) override;
};

}  // namespace tickwire::physics::bullet
