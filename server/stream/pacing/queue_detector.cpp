#include "stream/pacing/queue_detector.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

constexpr double kRound = 0.09;
// The distance is the least delay within this window, and at most the second until it is measured.
constexpr double kWindow = 3;
constexpr double kFirstDistance = 0.4;
// A change of delay counts if it is this large, and so many times the running mean of the jitter.
constexpr double kLeastChange = 0.06;
constexpr double kJitterSpread = 12;
constexpr double kJitterWeight = 0.06;
// A queue goes on delivering, so the delay that follows such a silence says nothing about one.
constexpr double kSilence = 0.4;

}  // namespace

QueueDetector::QueueDetector()
    : jitter_(2 * kLeastChange / kJitterSpread), distance_(kFirstDistance) {}

double QueueDetector::tolerance() const { return std::max(kLeastChange, kJitterSpread * jitter_); }

void QueueDetector::add(double delay, double now) {
  if (!round_) round_ = {now, delay, delay};
  round_->least = std::min(round_->least, delay);
  round_->most = std::max(round_->most, delay);
}

void QueueDetector::restart() {
  round_.reset();
  risen_.reset();
}

std::optional<QueueDetector::Verdict> QueueDetector::review(double now, double interval,
                                                            bool wary) {
  if (!round_ || now - round_->start < kRound) return std::nullopt;
  const Round before = std::exchange(last_, *round_);
  round_.reset();
  if (last_.start - before.start > kSilence + 2 * interval) risen_.reset();
  // Only a rise that is taken back at once is jitter.
  const double change = last_.least - before.least;
  const double zigzag = std::min({std::exchange(last_change_, change), -change, tolerance()});
  jitter_ += kJitterWeight * (std::max(zigzag, 0.0) - jitter_);
  return judge(last_, wary);
}

QueueDetector::Verdict QueueDetector::judge(const Round& round, bool wary) {
  if (round.least <= distance_ + tolerance()) {
    distance_ = std::min(distance_, round.least);
    risen_.reset();
    return {.calm = true};
  }
  const double growth = risen_ ? round.least - risen_->most : 0;
  if (!risen_ || growth < -tolerance()) {
    risen_ = round;
    suspects_ = wary;
  } else if (growth > tolerance()) {
    const double rate = 1 - growth / (round.start - std::exchange(*risen_, round).start);
    if (std::exchange(suspects_, true)) return {.delivery_rate = std::max(rate, 0.01)};
  } else if (round.start - risen_->start > kWindow) {
    distance_ = risen_->most;
    risen_.reset();
  }
  return {};
}

}  // namespace tickwire
