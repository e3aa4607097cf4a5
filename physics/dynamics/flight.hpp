#pragma once

#include "physics/world/body.hpp"

namespace tickwire::physics {

/// Moves a dynamic body that touches nothing, by the closed form.
void fly(Body& body, float seconds);

/// The solver holds a body's inertia still. This turns a spin along with the body, and lets it
/// wobble as an uneven body's does, with no change of energy.
Vector carry_spin(const Body& body, const Vector& spin, const Rotation& from, const Rotation& to,
                  float seconds);

/// Whether it spins fast about an axis of symmetry, as a top or a wheel does. Its inertia then
/// hardly changes as it turns, but it wobbles too fast to be carried once a step.
bool is_gyroscope(const Body& body);

}  // namespace tickwire::physics
