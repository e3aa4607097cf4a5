#pragma once

#include <cstdint>

#include "common/body_state.hpp"

namespace tickwire {

/// Of a body's id, pose, teleport count and sleep. A world's checksum is the sum of its bodies'.
std::uint64_t checksum(const BodyState& state);

/// As a client of the packed encoding decodes it.
BodyState as_packed(BodyState state, int coarseness = 0);

}  // namespace tickwire
