#pragma once

#include <array>
#include <cstdint>

#include "common/body_state.hpp"
#include "proto/scene.pb.h"

namespace tickwire::cli {

/// An index into the terminal's 256 colours.
using Colour = std::uint8_t;
/// From dark to light.
using Shades = std::array<Colour, 4>;

inline constexpr Colour kSky = 233;
inline constexpr Shades kAsleep{60, 67, 103, 146};

/// Scenery is dim. Another body takes the "#rrggbb" in its data's `color`, if it has one.
Shades shades_of(BodyId id, const pb::Body& definition);
Colour lit(const Shades& shades, Vec3 normal);

}  // namespace tickwire::cli
