#pragma once

#include <memory>

#include "proto/wire/snapshot.hpp"
#include "room/stage.hpp"

namespace tickwire {

struct Capture {
  std::shared_ptr<const Snapshot> snapshot;
  std::size_t world_events = 0;  // How many of its events, at the end, came from the physics world.
};

/// Collects what has changed since the last capture, and strikes from the rosters what the world
/// dropped by itself. No earlier snapshot has shown the bodies from `first_unseen` on.
Capture capture(Stage& stage, BodyId first_unseen, bool stepped);

}  // namespace tickwire
