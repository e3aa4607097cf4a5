#include "stream/pacing/pacer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickwire {
namespace {

// These are in frames a second. Below the second, blending errs by more than coarse poses do.
constexpr double kSlowestRate = 3.75;
constexpr double kCoarseBelow = 20;
// Half as many frames take these shares of the bytes, and coarse poses this share of the rest. The
// last two are set low, so that a link must have room to spare before it gets the full rate back.
constexpr double kPackedHalvingCost = 0.77;
constexpr double kPlainHalvingCost = 0.43;
constexpr double kCoarseCost = 0.33;
// A client starts at its full rate below this load, and drains a queue at a tier within the second.
constexpr double kAmple = 0.85;
constexpr double kDraining = 0.45;
// A queue adds this to the load that probes show, and that doubt fades as they go on.
constexpr double kFirstDoubt = 2;
constexpr double kProbeWeight = 0.06;
// A load that has fallen by this much since a failed trial shows that the link has widened.
constexpr double kWidening = 0.5;

// The rest are in seconds. A faster rate is on trial for this long.
constexpr double kTrial = 9;
// Each trial that fails leaves the picture stale for a moment, so the wait for the next grows.
constexpr double kFirstPatience = 8;
constexpr double kMostPatience = 32;

}  // namespace

Tier slowest_tier(int tick_rate) {
  Tier tier = 0;
  while (tick_rate >= kSlowestRate * static_cast<double>(spacing_of(tier + 1))) ++tier;
  return tier;
}

Pacer::Pacer(int tick_rate, std::uint32_t max_rate, bool packed)
    : tick_rate_(tick_rate), packed_(packed), slowest_(slowest_tier(tick_rate)) {
  while (max_rate != 0 && fastest_ < slowest_ &&
         std::cmp_greater(tick_rate, max_rate * spacing_of(fastest_))) {
    ++fastest_;
  }
  tier_ = fastest_;
  first_coarse_ = fastest_ + 1;
  while (seconds(spacing_of(first_coarse_)) * kCoarseBelow <= 1) ++first_coarse_;
}

// The result is a share of the full rate's bytes.
double Pacer::cost_of(Tier tier) const {
  if (!packed_) return std::pow(kPlainHalvingCost, tier);
  return std::pow(kPackedHalvingCost, tier) * (tier >= first_coarse_ ? kCoarseCost : 1);
}

// A slowed client skips tier 1, whose frames are too close together for a probe to time them.
Tier Pacer::slower_than(Tier tier) const { return std::min(std::max(tier + 1, 2), slowest_); }

Tier Pacer::fastest_within(double share, double load, Tier tier) const {
  while (tier < slowest_ && cost_of(tier) * load > share) tier = slower_than(tier);
  return tier;
}

bool Pacer::on_trial(Tick now) const { return sped_up_at_ && seconds(now - *sped_up_at_) < kTrial; }

void Pacer::start(double load, Tick now) {
  if (cost_of(tier_) * load > kAmple) slow_down(load, now);
}

void Pacer::sent(Tick frame, Tier tier) {
  if (!begun_ && tier == tier_) begun_ = frame;
}

void Pacer::delivered(Tick frame, Tick now) {
  if (begun_ && frame >= *begun_) detector_.add(seconds(now - frame), seconds(now));
}

// The first probe goes a tick before the frame, so it cannot see the link busy during that tick.
void Pacer::probed(double gap) {
  const auto spacing = static_cast<double>(spacing_of(tier_));
  if (tier_ == 0 || !begun_) return;
  probed_load_ = std::min(gap * tick_rate_ - 1, spacing) / (spacing - 1) / cost_of(tier_);
}

void Pacer::expect_acknowledgements() {
  acknowledged_ = true;
  kept_up_ = false;
  detector_ = {};
}

// Distance does not hold up a socket, and a trial is the likeliest cause of any rise.
void Pacer::review(Tick now) {
  const bool wary = !acknowledged_ || on_trial(now);
  const auto verdict = detector_.review(seconds(now), seconds(spacing_of(tier_)), wary);
  if (!verdict) return;
  if (verdict->delivery_rate) return slow_down(1 / (*verdict->delivery_rate * cost_of(tier_)), now);
  kept_up_ = kept_up_ || verdict->calm;
  if (!slowed() || !begun_) return;

  // Probes are the more exact the further apart the frames are.
  const double weight = std::min(kProbeWeight * static_cast<double>(spacing_of(tier_)) / 4, 1.0);
  load_ = std::max(load_ + weight * (probed_load_ - load_), 0.0);
  doubt_ -= weight * doubt_;
  if (verdict->calm && seconds(now - *begun_) >= 1) speed_up(now);  // The queue has drained.
}

void Pacer::speed_up(Tick now) {
  // Some links pass bursts at full speed and limit only the average, so probes can be too hopeful.
  const bool widened = load_ < hoped_load_ - kWidening;
  const bool waits = !widened && seconds(now - failed_at_) < patience_;
  const Tier wanted =
      fastest_within(1, load_ + doubt_, waits ? slower_than(failed_tier_) : fastest_);
  if (wanted >= tier_) return;
  choose(wanted);
  if (waits) return;
  sped_up_at_ = now;
  hoped_load_ = load_;
}

void Pacer::slow_down(double load, Tick now) {
  if (on_trial(now)) {
    patience_ = patience_ == 0 ? kFirstPatience : kMostPatience;
  } else if (sped_up_at_) {
    patience_ = 0;
  }
  sped_up_at_.reset();
  failed_tier_ = tier_;
  failed_at_ = now;
  doubt_ = kFirstDoubt;
  // Half the frames are far more than half the bytes, so only the two slowest tiers drain well.
  choose(fastest_within(kDraining, load, std::max(slower_than(tier_), slowest_ - 1)));
}

// One fall is a stall. A client that falls again, or has never kept up, has too thin a link.
void Pacer::fell_behind(Tick now) {
  const bool relapsed = fell_at_ && seconds(now - *fell_at_) < kTrial;
  const bool too_thin = relapsed || !kept_up_ || on_trial(now) || detector_.suspects();
  if (too_thin) slow_down(1 / cost_of(slowest_), now);
  choose(tier_);
  fell_at_ = now;
  kept_up_ = false;
}

void Pacer::choose(Tier tier) {
  tier_ = tier;
  begun_.reset();
  detector_.restart();
}

}  // namespace tickwire
