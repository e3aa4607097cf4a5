#include "client-cli/load/measure.hpp"

#include <unistd.h>

#include <algorithm>
#include <ctime>

#include <fmt/core.h>

#include "client-cli/interrupt.hpp"
#include "client-cli/load/crowd.hpp"
#include "client-cli/waiting.hpp"

namespace tickwire::cli {
namespace {

using client::Clock;
using client::Seconds;
using client::TimePoint;

constexpr Seconds kLogInterval{5};

/// One line that keeps changing on a terminal, and a line now and then in a log.
class Progress {
 public:
  explicit Progress(TimePoint start) : start_(start), logged_(start) {}
  ~Progress() {
    if (terminal_) std::fputs("\r\x1b[K", stderr);
  }

  void show(const Stretch& stretch, std::size_t clients, TimePoint now) {
    if (stretch.client_time.count() == 0 || (!terminal_ && now - logged_ < kLogInterval)) return;
    logged_ = now;
    const std::string served = stretch.snapshots == 0
                                   ? "no snapshots"
                                   : fmt::format("{:.1f} snapshots a second, p99 gap {:.1f} ms",
                                                 static_cast<double>(stretch.snapshots) /
                                                     Seconds(stretch.client_time).count(),
                                                 stretch.durations[kGap].quantile_ms(0.99));
    fmt::print(stderr, "{}{:.0f} s: {} clients, {}{}", terminal_ ? "\r\x1b[K" : "",
               Seconds(now - start_).count(), clients, served, terminal_ ? "" : "\n");
  }

 private:
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  TimePoint start_;
  TimePoint logged_;
};

}  // namespace

Target find_target(const client::Options& connection, const CrowdPlan& plan) {
  client::Options scout{.address = connection.address, .timeout = connection.timeout};
  // A join token is good only for the crowd's own room and role.
  if (!connection.token.empty()) {
    scout = connection;
    scout.room = plan.room_of(0, connection.room);
    scout.role = plan.input_rate > 0 ? pb::PLAYER : pb::SPECTATOR;
  }
  const client::Status server = probe(scout);
  return {connection, server.peer.value_or(connection.address),
          static_cast<double>(server.welcome.value_or(pb::Welcome{}).tick_rate())};
}

LoadResults measure(const Target& target, const LoadOptions& options) {
  const CrowdPlan& plan = options.crowd;
  const Seconds hold = options.warm_up + options.hold;
  bool warms_up = options.warm_up > Seconds{0};
  const double asked = target.connection.max_rate;
  const double snapshot_rate = asked > 0 ? std::min(asked, target.tick_rate) : target.tick_rate;
  std::clock_t cpu_before = std::clock();
  const TimePoint start = Clock::now();
  Tally tally({.clients = plan.clients,
               .tick_interval = Seconds(1 / target.tick_rate),
               .input_interval = Seconds(plan.input_rate > 0 ? 1 / plan.input_rate : 0),
               .expected_length = plan.ramp + hold,
               .start = start,
               .unix_start = std::chrono::floor<Microseconds>(
                   std::chrono::system_clock::now().time_since_epoch()),
               .snapshot_interval = Seconds(1 / snapshot_rate)});
  Crowd crowd(plan, target.connection, target.peer, tally);
  Progress progress(start);
  TimePoint last_join = start;
  for (std::size_t most_connected = 0; !interrupted();) {
    crowd.pump();
    const TimePoint now = Clock::now();
    if (const Stretch* ended = tally.advance(now)) progress.show(*ended, tally.connected(), now);
    if (tally.connected() > most_connected || now - start < plan.ramp) last_join = now;
    most_connected = std::max(most_connected, tally.connected());

    const bool settled = tally.settled() == plan.clients;
    if (settled && tally.connected() == 0) break;
    if (settled && warms_up && now - last_join >= options.warm_up) {
      warms_up = false;
      tally.end_warm_up();
      cpu_before = std::clock();
    }
    if (now - last_join >= hold + (settled ? Seconds{0} : target.connection.timeout)) break;
  }
  LoadResults results = tally.finish(
      Clock::now(), Seconds(static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC));
  results.address = target.connection.address.text();
  return results;
}

}  // namespace tickwire::cli
