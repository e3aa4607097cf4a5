#pragma once

#include <cstdint>
#include <optional>

#include "common/body_state.hpp"
#include "stream/pacing/queue_detector.hpp"

namespace tickwire {

/// How often the tick rate is halved for a client.
using Tier = int;

constexpr Tick spacing_of(Tier tier) { return Tick{1} << tier; }
/// Returns the last tier with at least 3.75 frames a second.
Tier slowest_tier(int tick_rate);

/// Chooses one client's tier: the fastest that fits its link. Ticks are its only clock.
///
/// It estimates one number, the load: the share of the link's capacity that the full rate takes.
/// A queue shows that by its delivery rate. At a slowed rate there is no queue to tell, so the load
/// comes from probes, which show how long each frame occupies the link.
class Pacer {
 public:
  /// `max_rate` is as in the hello.
  Pacer(int tick_rate, std::uint32_t max_rate, bool packed);

  [[nodiscard]] Tier tier() const { return tier_; }
  /// Whether the tier is slower than the client asked for.
  [[nodiscard]] bool slowed() const { return tier_ > fastest_; }
  /// From this tier on, precision is given up for bytes. A rate that was asked for keeps it.
  [[nodiscard]] Tier first_coarse() const { return first_coarse_; }

  /// The load has been measured before the first frame.
  void start(double load, Tick now);
  /// The client has been sent this frame, and those after it are of this tier.
  void sent(Tick frame, Tier tier);
  /// The client is now known to have this frame.
  void delivered(Tick frame, Tick now);
  /// So many seconds passed at the client between a probe and the frame of the tick after it.
  void probed(double gap);
  /// From now on a frame is delivered when the client says so, and not when the socket takes it.
  void expect_acknowledgements();
  /// The client is so far behind that it needs a keyframe.
  void fell_behind(Tick now);
  /// Acts on what has been measured. Call it on each tick.
  void review(Tick now);

 private:
  [[nodiscard]] double seconds(Tick ticks) const { return static_cast<double>(ticks) / tick_rate_; }
  [[nodiscard]] bool on_trial(Tick now) const;
  [[nodiscard]] double cost_of(Tier tier) const;
  [[nodiscard]] Tier slower_than(Tier tier) const;
  /// Returns the first tier from this one on that takes at most this share of the link.
  [[nodiscard]] Tier fastest_within(double share, double load, Tier tier) const;
  void speed_up(Tick now);
  void slow_down(double load, Tick now);
  void choose(Tier tier);

  int tick_rate_;
  bool packed_;
  Tier fastest_ = 0;
  Tier first_coarse_ = 0;
  Tier slowest_;
  Tier tier_ = 0;
  std::optional<Tick> begun_;  // The first frame of `tier_` had this tick.

  bool acknowledged_ = false;
  QueueDetector detector_;
  bool kept_up_ = false;  // The delay has been near the distance since the last fall.
  std::optional<Tick> fell_at_;

  double load_ = 0;         // This is a running mean of what probes show.
  double doubt_ = 0;        // It is added to the load after a queue, and fades as probes come.
  double probed_load_ = 0;  // The newest probe showed this. Without probes, a link seems empty.
  std::optional<Tick> sped_up_at_;
  double hoped_load_ = 0;  // The load seemed to be this when it last sped up.
  Tier failed_tier_ = 0;   // The last queue formed at this tier.
  Tick failed_at_ = 0;
  double patience_ = 0;  // That tier is not tried again for so many seconds.
};

}  // namespace tickwire
