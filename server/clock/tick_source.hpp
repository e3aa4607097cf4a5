#pragma once

#include <memory>

#include "proto/command.pb.h"
#include "proto/snapshot.hpp"

namespace tickwire {

/// What a simulation drives: a live room, or a recording.
class TickSource {
 public:
  virtual ~TickSource() = default;

  virtual pb::Result apply(const pb::Command& command) = 0;
  /// The next tick, or null if the world stands still for now.
  virtual std::shared_ptr<const Snapshot> step() = 0;
};

}  // namespace tickwire
