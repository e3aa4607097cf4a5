#pragma once

#include "proto/checkpoint.pb.h"
#include "room/stage.hpp"

namespace tickwire {

/// Fills a stage that is still empty. Players whom clients played come back as away. A checkpoint
/// is checked like any other input: after an InputError the stage is of no use.
void restore(const pb::Checkpoint& checkpoint, Stage& stage);

}  // namespace tickwire
