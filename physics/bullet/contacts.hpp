#pragma once

#include "physics/bullet/dynamics_world.hpp"
#include "physics/dynamics/solver.hpp"

namespace tickwire::physics::bullet {

/// Gives the pairs of the awake bodies the contacts that Bullet found and solved, and lists those
/// pairs in the solution. Events, sleep and movers then read them as they read our own.
void return_contacts(DynamicsWorld& world, BodyGraph& graph, Solution& solution);

}  // namespace tickwire::physics::bullet
