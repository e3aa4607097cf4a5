#include "client-cli/load/tally.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::cli {

using client::Seconds;
using client::TimePoint;

Tally::Tally(std::size_t clients, Seconds tick_interval, TimePoint start)
    : tick_interval_(tick_interval), start_(start), members_(clients), stretch_start_(start) {
  results_.clients = clients;
}

void Tally::snapshot(std::size_t index, TimePoint now) {
  Member& member = members_[index];
  if (member.snapshots++ == 0) {
    member.first = now;
    results_.joins.add(now - member.dialled);
    ++results_.connected;
  } else {
    results_.gaps.add(now - member.last);
    stretch_gaps_.add(now - member.last);
  }
  member.last = now;
}

void Tally::failed(std::size_t index, const std::string& reason) {
  members_[index].failed = true;
  ++results_.failures[reason];
  ++(members_[index].snapshots == 0 ? never_joined_ : results_.disconnected);
}

const Sample& Tally::sample(TimePoint now) {
  const double seconds = Seconds(now - std::exchange(stretch_start_, now)).count();
  const std::uint64_t bytes = results_.bytes - std::exchange(bytes_before_stretch_, results_.bytes);
  const Histogram gaps = std::exchange(stretch_gaps_, {});
  const auto clients = static_cast<double>(connected());
  return results_.timeline.emplace_back(Sample{
      .end_s = Seconds(now - start_).count(),
      .connected = clients,
      .snapshots_per_second = static_cast<double>(gaps.count()) / seconds / std::max(clients, 1.0),
      .megabytes_per_second = static_cast<double>(bytes) / seconds / 1e6,
      .gap_p50_ms = gaps.quantile_ms(0.5),
      .gap_p99_ms = gaps.quantile_ms(0.99),
      .gap_max_ms = gaps.quantile_ms(1)});
}

LoadResults Tally::finish(TimePoint now) {
  for (const Member& member : members_) {
    if (member.snapshots == 0) continue;
    // A snapshot that is overdue at the end counts against the server, or a stall that never
    // ended would not show.
    const Seconds overdue = std::max<Seconds>(now - member.last - tick_interval_, Seconds{0});
    if (overdue > Seconds{0} && !member.failed) results_.gaps.add(now - member.last);
    const Seconds span = std::max<Seconds>(member.last - member.first + overdue, tick_interval_);
    results_.rates.push_back(static_cast<double>(member.snapshots - 1) / span.count());
  }
  std::ranges::sort(results_.rates);
  results_.seconds = Seconds(now - start_).count();
  return std::move(results_);
}

}  // namespace tickwire::cli
