#include "client-cli/watch/frames.hpp"

#include <algorithm>
#include <thread>

#include <fmt/core.h>

#include "client-cli/interrupt.hpp"

namespace tickwire::cli {
namespace {

using client::Client;
using client::Clock;
using client::Seconds;
using client::TimePoint;

constexpr Seconds kLongestSleep{0.1};  // Before looking for an interrupt.

}  // namespace

void run_frames(Client& client, const FrameOptions& options, const std::function<bool()>& view) {
  const auto period = std::chrono::round<Clock::duration>(Seconds(1 / options.fps));
  const TimePoint start = client.time();
  const TimePoint end = options.seconds
                            ? start + std::chrono::round<Clock::duration>(Seconds(*options.seconds))
                            : TimePoint::max();
  for (TimePoint due = start; view();) {
    // Frames that were missed are not made up for.
    due = std::max(due + period, Clock::now());
    while (!interrupted() && Clock::now() < std::min(due, end)) {
      std::this_thread::sleep_for(
          std::min<Seconds>(std::min(due, end) - Clock::now(), kLongestSleep));
    }
    if (interrupted() || due >= end) return;
    client.update();
    if (const auto& closed = client.status().closed) throw client::Closed(*closed);
  }
}

bool Meter::update() {
  const double seconds = Seconds(client_.time() - since_).count();
  if (seconds < 1) return false;
  const client::Status& now = client_.status();
  rates_ = fmt::format(
      "{:.0f} snapshots/s  {:.1f} kB/s  ping {:.1f} ms",
      static_cast<double>(now.snapshots_received - before_.snapshots_received) / seconds,
      static_cast<double>(now.bytes_received - before_.bytes_received) / seconds / 1000,
      now.round_trip.value_or(Seconds{0}).count() * 1000);
  since_ = client_.time();
  before_ = now;
  return true;
}

}  // namespace tickwire::cli
