#pragma once

#include <vector>

#include "physics/collision/space.hpp"
#include "physics/world/body_graph.hpp"

namespace tickwire::physics {

/// Finds how an explosion would meet the bodies that it can push, by id. It changes nothing.
std::vector<Blast> find_blasts(BodyGraph& graph, Space& space, const Explosion& explosion,
                               const QueryFilter& filter);

}  // namespace tickwire::physics
