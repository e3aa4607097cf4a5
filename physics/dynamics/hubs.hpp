#pragma once

#include <span>

#include "physics/world/body.hpp"

namespace tickwire::physics {

/// Sets the `crowding` of the awake bodies.
///
/// When many constraints each correct one light body in full, as crates on a tray do, they
/// overshoot together and shake it ever harder. So each may count on only a share of its mass.
void weigh_hubs(const AwakeBodies& awake, std::span<Pair* const> pairs,
                std::span<Joint* const> joints, float step_seconds);

}  // namespace tickwire::physics
