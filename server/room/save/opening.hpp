#pragma once

#include <cstdint>

#include "proto/checkpoint.pb.h"
#include "room/stage.hpp"

namespace tickwire {

/// How things stand, just before the rules set themselves up.
pb::Checkpoint::Opening opening_of(const Stage& stage, std::int64_t seed);

/// Brings a stage that is still empty to the checkpoint's opening, so that the same commands get
/// the answers and the ids that they got then. Only the room's state is the saved one, since that
/// is where a script keeps what must last.
void stage_opening(const pb::Checkpoint& checkpoint, Stage& stage);

}  // namespace tickwire
