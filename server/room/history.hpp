#pragma once

#include <cstddef>
#include <deque>
#include <unordered_map>
#include <vector>

#include "physics/definitions.hpp"
#include "proto/snapshot.hpp"

namespace tickwire {

/// Where bodies lately were, for rays that look back. Both recording and looking back cost only as
/// much as has been awake.
class History {
 public:
  explicit History(double most_ticks) : most_ticks_(most_ticks) {}

  /// Give it every snapshot, in order.
  void record(const Snapshot& snapshot);

  /// By id, the bodies that have moved in the last `ticks`, or as far back as it reaches, where
  /// they were then. One that has been spawned or teleported since is where it arrived.
  [[nodiscard]] std::vector<physics::Placement> rewind(double ticks) const;

 private:
  using Frame = std::vector<physics::Placement>;  // What one tick reported, by id.

  struct Entry {
    Frame frame;
    std::vector<BodyId> removed;
  };

  Frame retire_oldest();
  [[nodiscard]] const physics::Placement* last_known(BodyId id, std::size_t frame) const;

  double most_ticks_;
  std::deque<Entry> ticks_;  // The oldest first.
  /// Each body as it was last reported before the oldest frame, unless that frame has it.
  std::unordered_map<BodyId, physics::Placement> resting_;
};

}  // namespace tickwire
