#include "clock/simulation.hpp"

#include <utility>

namespace tickwire {
namespace {

// A command's size stands for its work, since batches and meshes are both large and slow.
constexpr std::size_t kBaseCost = 64;
constexpr std::size_t kCostPerTick = 64 << 10;  // Some 700 small commands.
constexpr std::size_t kMaxQueuedCost = 4 * kCostPerTick;

}  // namespace

Simulation::Simulation(TickSource& source, int tick_rate, TimePoint origin,
                       std::function<TimePoint()> now)
    : source_(source),
      now_(std::move(now)),
      start_(origin),
      accumulator_(tick_rate),
      max_outputs_(tick_rate) {
  accumulator_.advance(now_() - start_);
  while (accumulator_.take_step()) continue;
}

bool Simulation::run_due() {
  if (failed_) return false;
  const TimePoint started = now_();
  const TimePoint due = next_due();
  dropped_ticks_ += accumulator_.advance(started - start_);
  if (!accumulator_.take_step()) return false;
  // With a second of ticks not yet taken, the world slows down instead of piling up more.
  if (outputs_are_full()) {
    ++dropped_ticks_;
    return false;
  }
  TickOutput output = tick();
  output.timing = {.lateness = started - due,
                   .work = now_() - started,
                   .dropped_ticks = std::exchange(dropped_ticks_, 0),
                   .next_due = next_due()};
  const std::lock_guard lock(mutex_);
  outputs_.push_back(std::move(output));
  return true;
}

TickOutput Simulation::tick() try {
  TickOutput output;
  apply_what_players_did(output);
  for (const Queued& queued : take_one_ticks_requests()) {
    pb::Reply reply;
    reply.set_id(queued.request.id());
    *reply.mutable_result() = source_.apply(queued.request.command());
    output.replies.emplace_back(queued.sender, std::move(reply));
  }
  output.snapshot = source_.step();
  return output;
} catch (const std::exception& error) {
  failed_ = true;
  return {.failure = error.what()};
}

void Simulation::apply_what_players_did(TickOutput& output) {
  from_players_.drain([&](const PlayerQueue::Entry& entry) {
    if (entry.command) {
      output.results.emplace_back(entry.sender, source_.apply(*entry.command));
    } else {
      source_.feed(entry.player, entry.input);
    }
  });
}

void Simulation::feed(PlayerId player, const PlainInput& input) {
  if (!from_players_.full()) from_players_.push(player, input);
}

void Simulation::tell(Sender sender, pb::Command command) {
  if (command.has_player_message() && from_players_.full()) return;
  from_players_.push(sender, std::move(command));
}

bool Simulation::submit(Sender sender, pb::Request& request) {
  const std::size_t cost = kBaseCost + request.ByteSizeLong();
  const std::lock_guard lock(mutex_);
  if (queued_cost_ >= kMaxQueuedCost) return false;
  queued_cost_ += cost;
  requests_.push_back({sender, std::move(request), cost});
  return true;
}

std::vector<Simulation::Queued> Simulation::take_one_ticks_requests() {
  std::vector<Queued> taken;
  std::size_t cost = 0;
  const std::lock_guard lock(mutex_);
  for (; !requests_.empty() && cost < kCostPerTick; requests_.pop_front()) {
    cost += requests_.front().cost;
    taken.push_back(std::move(requests_.front()));
  }
  queued_cost_ -= cost;
  return taken;
}

bool Simulation::outputs_are_full() {
  const std::lock_guard lock(mutex_);
  return outputs_.size() >= max_outputs_;
}

std::vector<TickOutput> Simulation::take_outputs() {
  const std::lock_guard lock(mutex_);
  return std::exchange(outputs_, {});
}

}  // namespace tickwire
