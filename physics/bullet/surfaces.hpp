#pragma once

#include <BulletCollision/NarrowPhaseCollision/btManifoldPoint.h>

#include "physics/world/body.hpp"

// Bullet knows one friction and one restitution for a body, and no surface that runs along it.
namespace tickwire::physics::bullet {

/// Has Bullet ask for the parts' own materials, of each body with CF_CUSTOM_MATERIAL_CALLBACK.
void use_part_materials();

/// Aims the friction at a contact between Bullet's first and second body, if either is a belt. The
/// world needs SOLVER_ENABLE_FRICTION_DIRECTION_CACHING, which changes no other contact.
void aim_friction(const Body& first, const Body& second, float seconds, btManifoldPoint& point);

}  // namespace tickwire::physics::bullet
