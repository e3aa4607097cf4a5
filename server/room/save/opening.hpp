#pragma once

#include <cstdint>

#include "proto/checkpoint.pb.h"
#include "room/stage.hpp"

namespace tickwire {

/// How things stand, just before the rules set themselves up.
pb::Checkpoint::Opening opening_of(const Stage& stage, std::int64_t seed);

/// Brings a stage that is still empty to the checkpoint's opening, so that the same commands get
/// the answers and the ids that they got then.
void stage_opening(const pb::Checkpoint& checkpoint, Stage& stage);

}  // namespace tickwire
