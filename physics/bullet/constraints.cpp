#include "physics/bullet/constraints.hpp"

namespace tickwire::physics::bullet {
namespace {

Load& load_of(const btSolverConstraint& row) {
  auto* constraint = static_cast<btTypedConstraint*>(row.m_originalContactPoint);
  return *static_cast<Load*>(constraint->getUserConstraintPtr());
}

void store(const Vector& vector, btScalar* into) { std::copy_n(vector.m_floats, 3, into); }

}  // namespace

RowConstraint::RowConstraint(btRigidBody& a, btRigidBody& b, const Jacobian& jacobian,
                             const Row& row, float top_recovery, Load& load)
    : btTypedConstraint(MAX_CONSTRAINT_TYPE, a, b),
      jacobian_(jacobian),
      row_(row),
      top_recovery_(top_recovery) {
  setUserConstraintPtr(&load);
}

void RowConstraint::getInfo1(btConstraintInfo1* info) {
  const bool is_slack = row_.kind == Row::Kind::kSpring && row_.stiffness + row_.damping == 0;
  *info = {.m_numConstraintRows = is_slack ? 0 : 1, .nub = 0};
}

void RowConstraint::getInfo2(btConstraintInfo2* info) {
  store(-jacobian_.along, info->m_J1linearAxis);
  store(-jacobian_.lever_a, info->m_J1angularAxis);
  store(jacobian_.along, info->m_J2linearAxis);
  store(jacobian_.lever_b, info->m_J2angularAxis);
  *info->m_lowerLimit = row_.min_force / info->fps;
  *info->m_upperLimit = row_.max_force / info->fps;

  float speed = row_.speed;
  if (row_.kind == Row::Kind::kStop) {
    const float closing = -row_.gap * info->fps;
    speed += row_.gap > 0 ? closing : std::min(info->erp * closing, top_recovery_);
  } else if (row_.kind == Row::Kind::kSpring) {
    // The spring is taken at the end of the step, which is stable at any stiffness.
    const float drag = row_.damping + row_.stiffness / info->fps;
    speed -= row_.stiffness * row_.gap / drag;
    *info->cfm = info->fps / drag;
  }
  *info->m_constraintError = speed;
}

void ConstraintSolver::convertJoints(btTypedConstraint** constraints, int count,
                                     const btContactSolverInfo& info) {
  btSequentialImpulseConstraintSolver::convertJoints(constraints, count, info);
  for (int i = 0; i < m_tmpSolverNonContactConstraintPool.size(); ++i) {
    btSolverConstraint& row = m_tmpSolverNonContactConstraintPool[i];
    // Bullet leaves a joint's softness out of its effective mass, so a soft one would diverge.
    const float softness = row.m_cfm * row.m_jacDiagABInv;
    row.m_cfm = softness / (1 + softness);
    row.m_jacDiagABInv /= 1 + softness;
    row.m_rhs /= 1 + softness;

    // Bullet's own breaking threshold is one number for forces and torques alike.
    const Load& load = load_of(row);
    const float most = row.m_contactNormal2.isZero() ? load.most_torque : load.most_force;
    row.m_lowerLimit = std::max(row.m_lowerLimit, -most * info.m_timeStep);
    row.m_upperLimit = std::min(row.m_upperLimit, most * info.m_timeStep);
  }
}

/// Bullet divides by zero for rolling friction about an axis that is locked.
void ConstraintSolver::convertContacts(btPersistentManifold** manifolds, int count,
                                       const btContactSolverInfo& info) {
  btSequentialImpulseConstraintSolver::convertContacts(manifolds, count, info);
  for (int i = 0; i < m_tmpSolverContactRollingFrictionConstraintPool.size(); ++i) {
    btSolverConstraint& row = m_tmpSolverContactRollingFrictionConstraintPool[i];
    if (!std::isfinite(row.m_jacDiagABInv)) row.m_jacDiagABInv = row.m_rhs = 0;
  }
}

btScalar ConstraintSolver::solveGroupCacheFriendlyFinish(btCollisionObject** bodies, int count,
                                                         const btContactSolverInfo& info) {
  for (int i = 0; i < m_tmpSolverNonContactConstraintPool.size(); ++i) {
    const btSolverConstraint& row = m_tmpSolverNonContactConstraintPool[i];
    load_of(row).on_b += Twist{row.m_contactNormal2, row.m_relpos2CrossNormal} *
                         (row.m_appliedImpulse / info.m_timeStep);
  }
  return btSequentialImpulseConstraintSolver::solveGroupCacheFriendlyFinish(bodies, count, info);
}

}  // namespace tickwire::physics::bullet
