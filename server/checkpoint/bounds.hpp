#pragma once

#include <optional>

#include "proto/checkpoint.pb.h"

namespace tickwire::checkpoint {

/// The bounds that a restored room needs if the scene's would remove saved bodies: the scene's,
/// widened to those that it was saved with.
std::optional<pb::Bounds> wider_bounds(const pb::Checkpoint& saved, const pb::Scene& scene);

}  // namespace tickwire::checkpoint
