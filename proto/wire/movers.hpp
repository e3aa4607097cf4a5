#pragma once

#include "common/mover/plane_prediction.hpp"
#include "proto/mover.pb.h"

namespace tickwire {

PlanePrediction to_plane_prediction(const pb::MoverState& message);
void assign(pb::MoverState& message, const PlanePrediction& prediction);

/// With the default for each field that is left out. These do not check ranges.
CharacterSettings to_settings(const pb::Character& message);
BallSettings to_settings(const pb::Ball& message);

}  // namespace tickwire
