#pragma once

#include <vector>

#include "physics/world/body_graph.hpp"
#include "physics/world/row.hpp"

// Fluids act through rows, which the solver takes together with contacts and joints. So a raft may
// weigh a thousandth of its load, and of the water that it could displace. Nothing outlasts a step.
namespace tickwire::physics {

/// Wakes the bodies in each fluid that moves or has changed, and adds the rows of all that are
/// awake in a fluid. The rows stay in the order of their bodies' ids.
void add_fluid_rows(BodyGraph& graph, std::vector<Row>& rows);
/// Appends the rows of one body that has woken since.
void add_fluid_rows(BodyGraph& graph, Body& body, std::vector<Row>& rows);

}  // namespace tickwire::physics
