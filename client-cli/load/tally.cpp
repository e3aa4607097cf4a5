#include "client-cli/load/tally.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickwire::cli {
namespace {

using client::Seconds;
using client::TimePoint;

// Long runs have longer stretches, to keep memory and the report small.
constexpr std::chrono::milliseconds kShortestStretch{500};
constexpr int kMostStretches = 400;
// The generator checks this often how late it is itself.
constexpr std::chrono::milliseconds kBeat{2};
// It has one thread. Beyond this share of a core, or of a tick, its own delays show in the results.
constexpr double kMostCores = 0.9;
constexpr double kMostLag = 0.5;

}  // namespace

Tally::Tally(const TallyOptions& options)
    : options_(options),
      members_(options.clients),
      results_{.start = options.unix_start,
               .clients = options.clients,
               .stretch_length = kShortestStretch},
      advanced_to_(options.start),
      next_beat_(options.start + kBeat) {
  while (results_.stretch_length * kMostStretches < options.expected_length) {
    results_.stretch_length *= 2;
  }
  stretch_ = &stretch_at(results_.start);
}

void Tally::dialled(std::size_t index, TimePoint due) { members_[index].visit = {.dialled = due}; }

void Tally::welcomed(std::size_t index, std::uint64_t epoch) {
  if (std::optional<Visit>& visit = members_[index].visit) {
    visit->clock = &clocks_.try_emplace(epoch, options_.tick_interval).first->second;
  }
}

void Tally::snapshot(std::size_t index, Tick tick, TimePoint now) {
  Member& member = members_[index];
  if (!member.visit) return;
  Visit& visit = *member.visit;
  visit.clock->arrived(tick, now);
  const TimePoint due = visit.clock->due(tick);
  if (visit.tick) {
    record_gap(now - visit.last);
    // A room that drops ticks skips no number, but its clients have waited for them all the same.
    record_ages(now - due, std::max<std::int64_t>(
                               std::llround((due - visit.tick_due) / options_.tick_interval),
                               static_cast<std::int64_t>(tick - *visit.tick)));
    ++member.intervals;
    ++stretch_->snapshots;
  } else {
    record(kJoin, now - visit.dialled);
    visit.first = now;
    ++reading_;
    ++(std::exchange(member.joined, true) ? results_.rejoins : results_.connected);
  }
  visit.tick = tick;
  visit.tick_due = due;
  visit.last = now;
}

void Tally::pong(std::size_t index, const pb::Pong& pong, Seconds round_trip, TimePoint now) {
  const std::optional<Visit>& visit = members_[index].visit;
  if (!visit) return;
  visit->clock->answered(pong.tick(), now - std::chrono::round<Microseconds>(round_trip),
                         round_trip);
  record(kServerStep, Seconds(pong.step_seconds()));
}

std::uint32_t Tally::input(std::size_t index, TimePoint due) {
  std::optional<Visit>& visit = members_[index].visit;
  if (!visit) return 0;
  if (visit->inputs == 0) visit->first_input = due;
  ++stretch_->inputs;
  return visit->inputs = 1 + std::lround((due - visit->first_input) / options_.input_interval);
}

void Tally::input_applied(std::size_t index, std::uint32_t sequence, TimePoint now) {
  if (std::optional<Visit>& visit = members_[index].visit) record_inputs(*visit, sequence, now);
}

void Tally::stalled(std::size_t index) {
  members_[index].visit.reset();
  members_[index].stalled = true;
  ++results_.stalled;
  --reading_;
}

void Tally::left(std::size_t index, TimePoint now) { end_visit(members_[index], now); }

void Tally::failed(std::size_t index, const std::string& reason, TimePoint now) {
  Member& member = members_[index];
  if (member.visit && !member.visit->tick) member.visit.reset();  // A refusal is no quick join.
  end_visit(member, now);
  member.failed_at = now;
  ++results_.failures[reason];
  ++(member.joined ? results_.disconnected : never_joined_);
}

const Stretch* Tally::advance(TimePoint now) {
  for (; next_beat_ <= now; next_beat_ += kBeat) record(kGeneratorLag, now - next_beat_);
  const Microseconds time = unix_time(now);
  const Microseconds passed = time - unix_time(std::exchange(advanced_to_, now));
  const Microseconds in_newest = std::min(passed, time % results_.stretch_length);
  Stretch* const before = std::exchange(stretch_, &stretch_at(time));
  before->client_time += reading_ * (passed - in_newest);
  stretch_->client_time += reading_ * in_newest;
  return before == stretch_ ? nullptr : before;
}

void Tally::end_warm_up() {
  Histogram joins = results_.total().durations[kJoin];
  results_.timeline.clear();
  results_.start = unix_time(advanced_to_);
  stretch_ = &stretch_at(results_.start);
  stretch_->durations[kJoin] = std::move(joins);
  for (Member& member : members_) {
    member.intervals = 0;
    member.span = {};
    if (member.visit) member.visit->first = member.visit->last;
  }
}

LoadResults Tally::finish(TimePoint now, Seconds cpu) {
  for (Member& member : members_) {
    end_visit(member, now);
    if (!member.joined || member.stalled) continue;
    if (member.failed_at) member.span += now - *member.failed_at;
    results_.rates.push_back(static_cast<double>(member.intervals) /
                             std::max(member.span, options_.tick_interval).count());
  }
  std::ranges::sort(results_.rates);
  results_.end = std::max(unix_time(now), results_.start + Microseconds(1));
  results_.generator_cores = cpu.count() / results_.seconds();
  const Seconds lag(results_.total().durations[kGeneratorLag].quantile_ms(0.99) / 1000);
  results_.saturated =
      results_.generator_cores > kMostCores || lag > kMostLag * options_.tick_interval;
  return std::move(results_);
}

Stretch& Tally::stretch_at(Microseconds time) {
  return results_.timeline[time - time % results_.stretch_length];
}

void Tally::record(Measure measure, Seconds duration) {
  const Seconds sane = duration > Seconds{0} ? duration : Seconds{0};
  stretch_->durations[measure].add(std::chrono::round<std::chrono::nanoseconds>(sane));
}

void Tally::record_gap(Seconds gap) {
  record(kRawGap, gap);
  record(kGap, gap);
  const Seconds usual = options_.snapshot_interval;
  for (Seconds rest = gap - usual; rest >= usual; rest -= usual) record(kGap, rest);
}

void Tally::record_ages(Seconds newest, std::int64_t ticks) {
  for (std::int64_t i = 0; i < ticks; ++i) record(kAge, newest + i * options_.tick_interval);
}

void Tally::record_inputs(Visit& visit, std::uint32_t through, TimePoint now) {
  for (; visit.applied < std::min(through, visit.inputs); ++visit.applied) {
    record(kInput, now - visit.first_input - visit.applied * options_.input_interval);
  }
}

void Tally::end_visit(Member& member, TimePoint now) {
  std::optional<Visit> visit = std::exchange(member.visit, std::nullopt);
  if (!visit) return;
  if (!visit->tick) return record(kJoin, now - visit->dialled);

  --reading_;
  member.span += visit->last - visit->first;
  record_inputs(*visit, visit->inputs, now);
  const Seconds overdue = now - visit->last - options_.snapshot_interval;
  if (overdue <= Seconds{0}) return;
  member.span += overdue;
  record_gap(now - visit->last);
  const auto missed = static_cast<std::int64_t>((now - visit->tick_due) / options_.tick_interval);
  record_ages(now - visit->tick_due - missed * options_.tick_interval, missed);
}

Microseconds Tally::unix_time(TimePoint time) const {
  return options_.unix_start + std::chrono::floor<Microseconds>(time - options_.start);
}

}  // namespace tickwire::cli
