#pragma once

#include "common/mover/foresight.hpp"
#include "proto/mover.pb.h"

namespace tickwire {

Foresight to_foresight(const pb::MoverState& message);
void assign(pb::MoverState& message, const Foresight& foresight);

/// With the default for each field that is left out. These do not check ranges.
CharacterSettings to_settings(const pb::Character& message);
BallSettings to_settings(const pb::Ball& message);

}  // namespace tickwire
