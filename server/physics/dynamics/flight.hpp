#pragma once

#include "physics/body.hpp"

namespace tickwire::physics {

/// Sets the move that a body's velocity foresees, and the reach within which it may touch others.
void foresee_move(Body& body, float seconds);

/// Moves a dynamic body that touches nothing, by the closed form.
void fly(Body& body, float seconds);

/// The solver holds a body's inertia still for a step. This turns its spin along with it
/// afterwards, and lets it wobble as an uneven body does, with no change of energy.
void carry_spin(Body& body, float seconds);

/// Derives how far a body's points have gone from its move and legs.
void measure_travel(Body& body);

}  // namespace tickwire::physics
