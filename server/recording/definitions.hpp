#pragma once

#include <memory>
#include <unordered_map>

#include "proto/recording.pb.h"
#include "proto/wire/snapshot.hpp"

namespace tickwire::recording {

/// Carries bodies' definitions into a recording, or out of one. A shape may be a whole level, so it
/// is stored once for the bodies that share it, and not again when a body changes in another way.
/// Give it every tick, in order.
class Definitions {
 public:
  void write(const Snapshot& snapshot, pb::Record::Tick& tick);
  /// Empties the tick's definitions. The snapshot has its `removed` already. Throws InputError.
  void read(pb::Record::Tick& tick, Snapshot& snapshot);

 private:
  std::unordered_map<BodyId, std::shared_ptr<const pb::Shape>> shapes_;
};

}  // namespace tickwire::recording
