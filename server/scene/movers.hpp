#pragma once

#include "physics/api/definitions.hpp"
#include "proto/scene.pb.h"

namespace tickwire {

/// Checks a body's `character`, `ball` or `vehicle`, and that the body suits it. Throws InputError.
physics::MoverSettings read_mover(const pb::Body& body);

/// Gives a vehicle's wheels all that a client needs to draw them, and four if it lists none.
void fit_wheels(pb::Body& body, const physics::Shape& shape);
/// Takes away the wheels that a vehicle was given for this shape, so that another gets its own.
void forget_fitted_wheels(pb::Body& body, const physics::Shape& shape);

/// Gives the body the mover in `changes`. If it has one of that kind, the settings that `changes`
/// leaves out stay as they are.
void change_mover(pb::Body& body, const pb::Body& changes);

void fill_in_mover_defaults(pb::Body& body, const physics::Shape& shape,
                            const physics::Properties& properties, Vec3 gravity);

/// Whether its mover gives a body a shape, if it names none.
bool has_default_shape(const pb::Body& body);
pb::Shape default_shape(const pb::Body& body);

}  // namespace tickwire
