#pragma once

#include <algorithm>

#include "common/body_state.hpp"
#include "tickwire/time.hpp"

namespace tickwire::cli {

/// When a room's ticks are due, on our own clock: as early as the quickest snapshot implies.
class RoomClock {
 public:
  explicit RoomClock(client::Seconds tick_interval) : tick_interval_(tick_interval) {}

  void arrived(Tick tick, client::TimePoint now) {
    origin_ = std::min<client::Seconds>(origin_, now.time_since_epoch() - time_of(tick));
  }

  /// The tick after `newest` had not happened when the ping left. That is how a room that has
  /// dropped ticks is told apart from a link that is behind.
  void answered(Tick newest, client::TimePoint pinged, client::Seconds round_trip) {
    origin_ = std::max<client::Seconds>(origin_, pinged.time_since_epoch() - time_of(newest + 1));
    one_way_ = one_way_.count() > 0 ? std::min(one_way_, round_trip / 2) : round_trip / 2;
  }

  /// It counts on the generator's clock, and gets later as the room drops ticks.
  [[nodiscard]] client::TimePoint due(Tick tick) const {
    return client::TimePoint(
        std::chrono::round<client::Clock::duration>(origin_ + time_of(tick) - one_way_));
  }

 private:
  [[nodiscard]] client::Seconds time_of(Tick tick) const {
    return static_cast<double>(tick) * tick_interval_;
  }

  client::Seconds tick_interval_;
  client::Seconds origin_ = client::Seconds::max();
  client::Seconds one_way_{0};  // Half of the quickest round trip.
};

}  // namespace tickwire::cli
