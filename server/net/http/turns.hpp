#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace tickwire {

/// Hands out times that are at least an interval apart.
class Turns {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  Turns(std::chrono::microseconds interval, std::chrono::microseconds longest_wait)
      : interval_(interval), longest_wait_(longest_wait) {}

  /// None if the next free one is too far off.
  std::optional<TimePoint> take(TimePoint now) {
    const TimePoint turn = std::max(next_, now);
    if (turn - now > longest_wait_) return std::nullopt;
    next_ = turn + interval_;
    return turn;
  }

 private:
  std::chrono::microseconds interval_;
  std::chrono::microseconds longest_wait_;
  TimePoint next_;
};

}  // namespace tickwire
