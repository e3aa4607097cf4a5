#include "room/players/input_queue.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/limits.hpp"

namespace tickwire {
namespace {

constexpr std::size_t kMostInReserve = 8;  // Beyond this a correction feels better than the delay.
constexpr std::size_t kCapacity = 2 * kMostInReserve;
constexpr int kReviewSeconds = 3;  // Long enough to see a link's rarer delays.

glm::vec2 read_pair(const google::protobuf::RepeatedField<float>& list, float limit) {
  glm::vec2 pair{0};
  for (int i = 0; i < std::min(list.size(), 2); ++i) {
    if (std::isfinite(list[i])) pair[i] = std::clamp(list[i], -limit, limit);
  }
  return pair;
}

/// A press is never merged away, since its aim matters too. Nor is a release between two presses.
bool can_be_skipped(const PlainInput& before, const PlainInput& input, const PlainInput& after) {
  const bool presses = (input.buttons & ~before.buttons) != 0;
  const bool parts_two_presses = (before.buttons & ~input.buttons & after.buttons) != 0;
  const bool taps_a_direction = input.moves() && !before.moves() && !after.moves();
  return !presses && !parts_two_presses && !taps_a_direction;
}

}  // namespace

PlainInput PlainInput::from(const pb::Input& message) {
  return {.sequence = message.sequence(),
          .buttons = message.buttons(),
          .move = read_pair(message.move(), 1),
          .look = read_pair(message.look(), limits::kAngle),
          .view_tick = std::isfinite(message.view_tick()) ? std::max(message.view_tick(), 0.0) : 0};
}

void PlainInput::write(pb::Input& message) const {
  message.set_sequence(sequence);
  message.set_buttons(buttons);
  message.mutable_move()->Assign(&move.x, &move.x + 2);
  message.mutable_look()->Assign(&look.x, &look.x + 2);
  message.set_view_tick(view_tick);
}

InputQueue::InputQueue(int tick_rate)
    : lapse_ticks_(std::max(tick_rate / 2, 1)), review_ticks_(kReviewSeconds * tick_rate) {}

void InputQueue::push(const PlainInput& input) {
  if (input.sequence != 0) {
    const auto ahead = static_cast<std::int32_t>(input.sequence - newest_sequence_);  // It wraps.
    if (newest_sequence_ != 0 && ahead <= 0) return;
    newest_sequence_ = input.sequence;
  }
  silent_ticks_ = 0;
  waiting_.push_back(input);
  if (waiting_.size() <= kCapacity || merge_one()) return;
  // Nothing but presses, faster than ticks: the two oldest become one that holds both.
  waiting_[1].buttons |= waiting_[0].buttons;
  if (!waiting_[1].moves()) waiting_[1].move = waiting_[0].move;
  waiting_.erase(waiting_.begin());
}

std::optional<PlainInput> InputQueue::pop() {
  review_reserve();
  if (waiting_.empty()) return starve();
  adapt_to_arrivals();
  while (waiting_.size() > reserve_ + 1 && merge_one()) {
  }
  applied_ = waiting_.front();
  waiting_.erase(waiting_.begin());
  fewest_ = std::min(fewest_, waiting_.size());
  most_ = std::max(most_, waiting_.size());
  silent_ticks_ = std::min(silent_ticks_ + 1, lapse_ticks_);
  return applied_;
}

bool InputQueue::merge_one() {
  for (std::size_t i = 0; i + 1 < waiting_.size(); ++i) {
    if (can_be_skipped(i == 0 ? applied_ : waiting_[i - 1], waiting_[i], waiting_[i + 1])) {
      waiting_.erase(waiting_.begin() + static_cast<std::ptrdiff_t>(i));
      return true;
    }
  }
  return false;
}

/// Only a short gap and then a glut is jitter. A client that sends seldom makes no glut, and one
/// that sends too fast leaves no gap. A hiccup that follows another adds one tick of delay, however
/// long it was. A lone one adds none, since its reserve would only be merged away seconds later.
void InputQueue::adapt_to_arrivals() {
  if (starved_ticks_ > 0) overdue_ = std::cmp_less_equal(starved_ticks_, kMostInReserve);
  starved_ticks_ = 0;
  if (!overdue_ || waiting_.size() <= reserve_ + 1) return;
  if (wary_ticks_ > 0) reserve_ = std::min(reserve_ + 1, kMostInReserve);
  wary_ticks_ = review_ticks_;
  overdue_ = false;
}

std::optional<PlainInput> InputQueue::starve() {
  fewest_ = 0;
  starved_ticks_ = std::min(starved_ticks_ + 1, review_ticks_ + static_cast<int>(kCapacity));
  if (silent_ticks_ < lapse_ticks_) {
    ++silent_ticks_;
    return std::nullopt;
  }
  if (applied_.buttons == 0 && !applied_.moves()) return std::nullopt;
  applied_ = {.sequence = applied_.sequence, .look = applied_.look};
  return applied_;
}

/// The reserve that a link needs is the swing of the queue's length.
void InputQueue::review_reserve() {
  wary_ticks_ = std::max(wary_ticks_ - 1, 0);
  if (++ticks_since_review_ < review_ticks_) return;
  reserve_ = std::min(reserve_, most_ - std::min(fewest_, most_));
  ticks_since_review_ = 0;
  fewest_ = kCapacity;
  most_ = 0;
}

}  // namespace tickwire
