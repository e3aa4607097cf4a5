#pragma once

#include <vector>

#include "proto/checkpoint.pb.h"
#include "room/stage.hpp"

namespace tickwire {

/// Fills a stage that is still empty, and returns who was playing. A checkpoint is checked like any
/// other input: after an InputError the stage is of no use.
std::vector<FormerPlayer> restore(const pb::Checkpoint& checkpoint, Stage& stage);

}  // namespace tickwire
