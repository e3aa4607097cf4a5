#include "clock/accumulator.hpp"

#include <algorithm>

namespace tickwire {
namespace {

using std::chrono::nanoseconds;
using std::chrono::seconds;

constexpr std::int64_t kSecond = std::nano::den;
// Catching up on more would only make the next wake-up later still.
constexpr std::chrono::milliseconds kMaxCatchUp{250};

}  // namespace

Accumulator::Accumulator(int tick_rate)
    : tick_rate_(tick_rate),
      max_owed_(std::max<std::int64_t>(1, kMaxCatchUp * tick_rate / seconds{1})) {}

std::int64_t Accumulator::advance(nanoseconds since_start) {
  // Whole seconds are kept apart, or the product would overflow within months.
  const std::int64_t elapsed = since_start.count();
  due_ = elapsed / kSecond * tick_rate_ + elapsed % kSecond * tick_rate_ / kSecond;
  const std::int64_t dropped = std::max<std::int64_t>(0, due_ - settled_ - max_owed_);
  settled_ += dropped;
  return dropped;
}

bool Accumulator::take_step() {
  if (settled_ >= due_) return false;
  ++settled_;
  return true;
}

nanoseconds Accumulator::next_due() const {
  const std::int64_t next = settled_ + 1;
  const nanoseconds rounded_up{(next % tick_rate_ * kSecond + tick_rate_ - 1) / tick_rate_};
  return seconds{next / tick_rate_} + rounded_up;
}

}  // namespace tickwire
