#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client-cli/load/results.hpp"
#include "client-cli/load/room_clock.hpp"
#include "proto/wire.pb.h"

namespace tickwire::cli {

struct TallyOptions {
  std::size_t clients = 0;
  client::Seconds tick_interval{};
  client::Seconds input_interval{};
  client::Seconds expected_length{};
  client::TimePoint start;
  Microseconds unix_start{};                          // The same moment.
  client::Seconds snapshot_interval = tick_interval;  // Longer if the clients ask for fewer.
};

/// Turns what happens to a crowd into results. It has no sockets and no clock.
///
/// Each wait counts from when the thing was due, and what a stall kept from happening counts too,
/// as does a wait that never ends. Otherwise the worst moments would yield the fewest samples.
class Tally {
 public:
  explicit Tally(const TallyOptions& options);
  Tally(const Tally&) = delete;

  void dialled(std::size_t index, client::TimePoint due);
  void welcomed(std::size_t index, std::uint64_t epoch);
  void snapshot(std::size_t index, Tick tick, client::TimePoint now);
  void pong(std::size_t index, const pb::Pong& pong, client::Seconds round_trip,
            client::TimePoint now);
  /// Returns its sequence number. Inputs that the generator was too late for leave a hole.
  std::uint32_t input(std::size_t index, client::TimePoint due);
  void input_applied(std::size_t index, std::uint32_t sequence, client::TimePoint now);
  void received(std::size_t bytes) { stretch_->bytes += bytes; }
  void matched() { ++results_.checksums; }

  /// It stops reading on purpose, and is measured no more.
  void stalled(std::size_t index);
  /// On purpose, to come back.
  void left(std::size_t index, client::TimePoint now);
  void failed(std::size_t index, const std::string& reason, client::TimePoint now);

  /// Call it every millisecond or two. Returns a stretch of the timeline that has just ended.
  const Stretch* advance(client::TimePoint now);
  /// Forgets the rates and durations up to the last `advance`, except for the times to join.
  void end_warm_up();
  /// `cpu` is what the generator has used.
  LoadResults finish(client::TimePoint now, client::Seconds cpu);

  /// How many have joined or failed to, and how many of them are still there.
  [[nodiscard]] std::size_t settled() const { return results_.connected + never_joined_; }
  [[nodiscard]] std::size_t connected() const { return results_.connected - results_.disconnected; }

 private:
  /// One connection.
  struct Visit {
    client::TimePoint dialled;
    RoomClock* clock = nullptr;
    std::optional<Tick> tick;    // The newest.
    client::TimePoint tick_due;  // That was its time by the room's clock as it then stood.
    client::TimePoint first;
    client::TimePoint last;
    client::TimePoint first_input;
    std::uint32_t inputs = 0;
    std::uint32_t applied = 0;
  };

  struct Member {
    std::optional<Visit> visit;
    bool joined = false;
    bool stalled = false;
    std::optional<client::TimePoint> failed_at;
    std::uint64_t intervals = 0;  // Between snapshots,
    client::Seconds span{};       // over this long.
  };

  Stretch& stretch_at(Microseconds time);
  void record(Measure measure, client::Seconds duration);
  void record_gap(client::Seconds gap);
  void record_ages(client::Seconds newest, std::int64_t ticks);
  void record_inputs(Visit& visit, std::uint32_t through, client::TimePoint now);
  void end_visit(Member& member, client::TimePoint now);
  [[nodiscard]] Microseconds unix_time(client::TimePoint time) const;

  TallyOptions options_;
  std::vector<Member> members_;
  std::map<std::uint64_t, RoomClock> clocks_;  // By epoch.
  std::size_t never_joined_ = 0;
  std::int64_t reading_ = 0;
  LoadResults results_;
  Stretch* stretch_;
  client::TimePoint advanced_to_;
  client::TimePoint next_beat_;
};

}  // namespace tickwire::cli
