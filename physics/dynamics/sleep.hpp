#pragma once

#include <vector>

#include "physics/dynamics/islands.hpp"

namespace tickwire::physics {

/// Puts an island to sleep once each of its bodies has been slow for half a second, or has stayed
/// on one spot for five. The second catches a body that would tremble for ever between two
/// contacts.
class Sleep {
 public:
  struct Timer {
    float slow_seconds = 0;
    float last_speed = 0;
    float still_seconds = 0;  // It has been within its sleep drift of this pose for so long.
    Vector origin = zero();
    Rotation rotation = Rotation::getIdentity();
  };

  explicit Sleep(float step_seconds) : step_seconds_(step_seconds) {}

  /// After a step, takes the bodies that have come to rest out of the awake ones.
  void update(AwakeBodies& awake, const Islands& islands, const Constraints& active);
  [[nodiscard]] Timer& timer(const Body& body) { return timers_[body]; }

 private:
  struct Verdict {
    bool is_anchored = false;  // The island leans or hangs on something that cannot be moved.
    bool is_restless = false;
  };

  /// Returns whether the body has rested long enough.
  bool watch(Body& body, bool is_anchored);

  float step_seconds_;
  PerBody<Timer> timers_;
  std::vector<Verdict> verdicts_;
};

}  // namespace tickwire::physics
