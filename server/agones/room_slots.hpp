#pragma once

#include <chrono>
#include <cstdint>
#include <deque>

namespace tickwire::agones {

/// How long an allocation waits for its players.
inline constexpr std::chrono::seconds kJoinTime{60};

/// Keeps Agones' counter of rooms true. The allocator raises it before a room opens, so the server
/// may only ever add or subtract: writing a total could erase an allocation.
class RoomSlots {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  /// What to add to the counter, which stands at `count`, while this many `rooms` are in use.
  /// If that is then not done, later calls make up for it.
  std::int64_t correction(std::int64_t count, std::int64_t capacity, std::int64_t rooms,
                          TimePoint now);

 private:
  [[nodiscard]] std::int64_t total() const { return used_ + std::ssize(promised_); }

  std::int64_t used_ = 0;
  std::deque<TimePoint> promised_;  // When each slot that has no room yet was allocated.
};

}  // namespace tickwire::agones
