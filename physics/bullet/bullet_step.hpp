#pragma once

#include <memory>

#include "physics/collision/space.hpp"
#include "physics/dynamics/solver.hpp"

namespace tickwire::physics {

/// Returns a solver that steps a btDiscreteDynamicsWorld, once for each tick. Bullet keeps contact
/// caches of its own, which a restore cannot bring back, so the steps after one may differ a
/// little.
std::unique_ptr<Solver> make_bullet_step(BodyGraph& graph, Space& space);

}  // namespace tickwire::physics
