#pragma once

#include <memory>

#include "proto/snapshot.hpp"
#include "room/stage.hpp"

namespace tickwire {

/// Collects what has changed since the last capture, and strikes from the rosters what the world
/// dropped by itself. No earlier snapshot has shown the bodies from `first_unseen` on.
std::shared_ptr<const Snapshot> capture(Stage& stage, Tick tick, BodyId first_unseen);

}  // namespace tickwire
