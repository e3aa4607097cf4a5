#include "stream/pacing/pacer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickwire {
namespace {

constexpr double kSlowestRate = 3.75;
// Below this rate, blending between frames errs by more than coarse poses do.
constexpr double kCoarseBelow = 20;
// A link with less than this share of what the full rate needs starts slowly.
constexpr double kAmpleShare = 1.2;
constexpr double kHopelessShare = 0.8;
// The weight of each frame in the usual age and the jitter, and in the usual age on a new tier.
constexpr double kAgeWeight = 0.05;
constexpr double kSettlingWeight = 0.1;
// Jitter alone spreads the ages over less than this many times their mean change.
constexpr double kJitterSpread = 5;

// The rest are in seconds.
// A longer delay is taken for a queue, until the slowest tier has failed to shorten it.
constexpr double kLongestLikelyDelay = 0.4;
constexpr double kFirstJitter = 0.04;
// Less than this is no queue. One must last, since a stall or a burst of ticks passes by itself.
constexpr double kQueue = 0.1;
constexpr double kLasting = 0.15;
constexpr double kLastingWhenSlow = 1;
// A queue that shrinks by less than this each second is not going away.
constexpr double kDraining = 0.1;

// A step up begins with no more of a queue than this.
constexpr double kDrained = 0.02;
constexpr double kCalmBeforeAStep = 1.5;
constexpr double kTrial = 8;
constexpr double kFirstWait = 4;
constexpr double kLongestWait = 64;
// A link is nearly full if frames usually take this much longer than its delay,
constexpr double kBusy = 0.05;
// or if a junction, which is large, took this much longer than they do,
constexpr double kLaboured = 0.1;
// and they have not got this much quicker since they settled.
constexpr double kQuicker = 0.02;
constexpr double kSettling = 4;
constexpr double kWaitWhenFull = 180;
// A tier that has held this long has its failures forgotten.
constexpr double kProven = 30;
// Two falls this close together are a link that is too thin, and not two stalls.
constexpr double kRelapse = 5;

}  // namespace

Tier slowest_tier(int tick_rate) {
  Tier tier = 0;
  while (tick_rate >= kSlowestRate * static_cast<double>(spacing_of(tier + 1))) ++tier;
  return tier;
}

Pacer::Pacer(int tick_rate, std::uint32_t max_rate)
    : tick_rate_(tick_rate),
      slowest_(slowest_tier(tick_rate)),
      link_delay_(kLongestLikelyDelay),
      jitter_(kFirstJitter),
      backoffs_(slowest_ + 1) {
  while (max_rate != 0 && fastest_ < slowest_ &&
         std::cmp_greater(tick_rate, max_rate * spacing_of(fastest_))) {
    ++fastest_;
  }
  tier_ = fastest_;
}

Tier Pacer::first_coarse() const {
  Tier tier = fastest_ + 1;
  while (tick_rate_ >= kCoarseBelow * static_cast<double>(spacing_of(tier))) ++tier;
  return tier;
}

void Pacer::start(double share, Tick now) {
  if (share >= kAmpleShare) return;
  choose(std::max(refuge(), fastest_));
  // Fewer frames save little until they are coarse too.
  for (Tier tier = 0; share < kHopelessShare && tier < std::min(first_coarse(), slowest_); ++tier) {
    backoffs_[tier] = {.wait = 4 * kFirstWait, .since = seconds(now)};
  }
}

void Pacer::sent(Tick frame, Tier tier) {
  if (begun_ || tier != tier_) return;
  begun_ = frame;
  queue_.reset();
  calm_since_.reset();
}

void Pacer::delivered(Tick frame, Tick now) {
  const double age = seconds(now - frame);
  link_delay_ = std::min(link_delay_, age);
  if (!begun_ || frame < *begun_) return;
  if (stepped_up_ && !first_age_) first_age_ = age;
  usual_age_ += (settled_age_ ? kAgeWeight : kSettlingWeight) * (age - usual_age_);
  // All that is sure is that the next frame had not arrived.
  const double queue = age - seconds(spacing_of(tier_)) - link_delay_;
  const double change = std::abs(age - std::exchange(last_age_, age));
  if (queue > std::max(kQueue, kJitterSpread * jitter_)) {
    on_queue(queue, now);
  } else {
    jitter_ += kAgeWeight * (std::min(change, kQueue) - jitter_);
    on_calm(queue, now);
  }
}

void Pacer::remeasure() {
  link_delay_ = kLongestLikelyDelay;
  jitter_ = kFirstJitter;
  ever_calm_ = false;
  queue_.reset();
  settled_age_.reset();
}

void Pacer::on_calm(double queue, Tick now) {
  queue_.reset();
  ever_calm_ = true;
  if (!calm_since_) calm_since_ = now;
  const double calm = seconds(now - *calm_since_);
  if (calm >= kSettling && !settled_age_) settled_age_ = usual_age_;
  if (calm >= kTrial) on_trial_ = false;
  if (calm >= kProven) backoffs_[tier_] = {};
  if (!slowed() || calm < kCalmBeforeAStep || queue > kDrained) return;
  if (!may_step_up(now)) return;
  choose(tier_ - 1);
  stepped_up_ = true;
  on_trial_ = tier_ < refuge();
}

bool Pacer::nearly_full() const {
  if (usual_age_ - link_delay_ > kBusy) return true;
  const double settled = settled_age_.value_or(usual_age_);
  return first_age_ > settled + kLaboured && usual_age_ > settled - kQuicker;
}

// A trial that fails leaves the picture stale for a moment, so hopeless ones are rare.
bool Pacer::may_step_up(Tick now) const {
  const Backoff& backoff = backoffs_[tier_ - 1];
  const bool hopeless = backoff.wait > 0 && tier_ <= refuge() && nearly_full();
  return seconds(now) - backoff.since >= (hopeless ? kWaitWhenFull : backoff.wait);
}

void Pacer::on_queue(double length, Tick now) {
  calm_since_.reset();
  if (on_trial_) return slow_down(now);
  if (!queue_) queue_ = {now, length};
  const double lasted = seconds(now - queue_->since);
  if (lasted < (tier_ < refuge() ? kLasting : kLastingWhenSlow)) return;

  const bool drains = queue_->length - length > kDraining * lasted;
  queue_ = {now, length};
  if (drains) return;
  if (tier_ == slowest_) {
    link_delay_ += length / 2;
  } else {
    slow_down(now);
  }
}

void Pacer::slow_down(Tick now) {
  on_trial_ = false;
  Backoff& backoff = backoffs_[tier_];
  backoff.wait = std::clamp(4 * backoff.wait, kFirstWait, kLongestWait);
  backoff.since = seconds(now);
  // Half the frames are far more than half the bytes, and there is a queue to drain.
  choose(tier_ < refuge() ? refuge() : slowest_);
}

void Pacer::fell_behind(Tick now) {
  const bool relapsed = last_fall_ && seconds(now - *last_fall_) < kRelapse;
  last_fall_ = now;
  if (on_trial_) slow_down(now);
  if (relapsed || !ever_calm_) choose(slowest_);
  ever_calm_ = false;
  begun_.reset();
}

void Pacer::choose(Tier tier) {
  tier_ = tier;
  begun_.reset();
  stepped_up_ = false;
  first_age_.reset();
  settled_age_.reset();
}

}  // namespace tickwire
