#pragma once

#include <cstdint>

#include "room/stage.hpp"

namespace tickwire {

/// Where an avatar can appear: its own position, or if another avatar is in the way, a free place
/// nearby that is in sight of it and has ground below. Failing that, its own position after all.
Vec3 find_spawn_place(const Stage& stage, const physics::BodyDef& avatar, std::uint32_t seat);

}  // namespace tickwire
