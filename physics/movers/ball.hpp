#pragma once

#include "physics/world/body_graph.hpp"

namespace tickwire::physics {

/// Whether a contact from below bore a body in the last step.
bool rests_on_something(const Body& body);

/// Gives a ball the force and the jump that an intent asks for.
void roll(BodyGraph& graph, Body& body, const BallSettings& settings, const Intent& intent);

}  // namespace tickwire::physics
