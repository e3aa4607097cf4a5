#pragma once

#include <memory>
#include <vector>

#include "stream/interest/view.hpp"

namespace tickwire {

/// A large world's regions, and every client's view of them.
class Views {
 public:
  /// The mirror has had `first`, and must outlive this.
  Views(const Snapshot& first, int tick_rate, const Mirror& mirror);

  /// Give it each snapshot after the mirror.
  void apply(const Snapshot& snapshot);
  /// Lets go of the views that nobody keeps.
  void close_unused();
  /// The view lasts for as long as the caller keeps it. A radius of 0 asks for the world's own.
  std::shared_ptr<View> open(PlayerId player, Vec3 camera, float radius);

  [[nodiscard]] const Regions& regions() const { return regions_; }

 private:
  void update(View& view);

  const Mirror& mirror_;
  Tick ticks_a_pan_;
  Regions regions_;
  std::vector<std::shared_ptr<View>> views_;
};

}  // namespace tickwire
