#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "clock/accumulator.hpp"
#include "clock/tick_source.hpp"
#include "proto/wire.pb.h"

namespace tickwire {

/// Whom a reply is for. The simulation only hands it back.
enum class Sender : std::uint64_t {};

struct TickTiming {
  std::chrono::nanoseconds lateness{};  // From when the tick was due until it started.
  std::chrono::nanoseconds work{};      // Commands, step and snapshot.
  std::int64_t dropped_ticks = 0;       // Given up since the tick before.
  std::chrono::steady_clock::time_point next_due;
};

struct TickOutput {
  std::shared_ptr<const Snapshot> snapshot;  // Null if the world stood still.
  std::vector<std::pair<Sender, pb::Reply>> replies;
  TickTiming timing;
};

/// Steps a source at a fixed rate, between a bounded queue of commands and one of finished ticks.
/// One thread at a time calls `run_due`; another may call the rest. It never sleeps.
class Simulation {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  /// The first step is due one tick after `now()`.
  Simulation(TickSource& source, int tick_rate,
             std::function<TimePoint()> now = std::chrono::steady_clock::now);

  /// Runs the next tick if it is due. Returns whether there is a new output.
  bool run_due();
  [[nodiscard]] TimePoint next_due() const { return start_ + accumulator_.next_due(); }

  /// Moves the request into the queue, or returns false and leaves it alone if that is full.
  bool submit(Sender sender, pb::Request& request);
  std::vector<TickOutput> take_outputs();

 private:
  struct Queued {
    Sender sender;
    pb::Request request;
    std::size_t cost;
  };

  bool outputs_are_full();
  std::vector<Queued> take_one_ticks_requests();
  TickOutput tick();

  TickSource& source_;
  std::function<TimePoint()> now_;
  TimePoint start_;
  Accumulator accumulator_;
  std::size_t max_outputs_;
  std::int64_t dropped_ticks_ = 0;

  std::mutex mutex_;  // Held only to move things in and out of the queues below.
  std::deque<Queued> requests_;
  std::size_t queued_cost_ = 0;
  std::vector<TickOutput> outputs_;
};

}  // namespace tickwire
