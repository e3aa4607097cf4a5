#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/body_state.hpp"

namespace tickwire {

/// How often the tick rate is halved for a client.
using Tier = int;

constexpr Tick spacing_of(Tier tier) { return Tick{1} << tier; }
/// The last one with at least 3.75 frames a second.
Tier slowest_tier(int tick_rate);

/// Chooses one client's tier from how long its frames take to arrive. Ticks are its only clock.
///
/// The least time seen is taken for the link's own delay, and any more for a queue. A queue that
/// lasts slows the client down. A calm link is tried one tier faster, ever less often if it fails.
class Pacer {
 public:
  /// `max_rate` is as in the hello.
  Pacer(int tick_rate, std::uint32_t max_rate);

  [[nodiscard]] Tier tier() const { return tier_; }
  /// Whether that is slower than the client asked for.
  [[nodiscard]] bool slowed() const { return tier_ > fastest_; }

  /// From this tier on, precision is given up for bytes. A rate that was asked for keeps it.
  [[nodiscard]] Tier first_coarse() const;

  /// Before the first frame: the link has about this share of what the full rate needs.
  void start(double share, Tick now);
  /// The client has been sent this frame, and those after it are of this tier.
  void sent(Tick frame, Tier tier);
  /// The newest frame that the client is known to have.
  void delivered(Tick frame, Tick now);
  /// Forgets the delay measured so far, which was measured in another way.
  void remeasure();
  /// The client is so far behind that it needs a keyframe.
  void fell_behind(Tick now);

 private:
  struct Queue {
    Tick since;
    double length;  // In seconds, as it was then.
  };

  /// In seconds.
  struct Backoff {
    double wait = 0;
    double since = 0;
  };

  [[nodiscard]] double seconds(Tick ticks) const { return static_cast<double>(ticks) / tick_rate_; }
  /// Where a client goes to drain a queue. The slowest tier itself is a last resort.
  [[nodiscard]] Tier refuge() const { return slowest_ - 1; }
  [[nodiscard]] bool nearly_full() const;
  [[nodiscard]] bool may_step_up(Tick now) const;
  void on_calm(double queue, Tick now);
  void on_queue(double length, Tick now);
  void slow_down(Tick now);
  void choose(Tier tier);

  int tick_rate_;
  Tier fastest_ = 0;
  Tier slowest_;
  Tier tier_ = 0;
  std::optional<Tick> begun_;  // Nothing until the stream has moved the client to `tier_`.
  bool on_trial_ = false;      // It has lately moved up.

  double link_delay_ = 0;  // In seconds, there and back.
  double usual_age_ = 0;   // A running mean, in seconds.
  double last_age_ = 0;
  bool stepped_up_ = false;            // To this tier.
  std::optional<double> first_age_;    // Of that step's junction,
  std::optional<double> settled_age_;  // and the usual age a few seconds later.
  double jitter_ = 0;                  // The mean change of age from one calm frame to the next.
  std::optional<Queue> queue_;
  std::optional<Tick> calm_since_;
  bool ever_calm_ = false;
  std::optional<Tick> last_fall_;
  std::vector<Backoff> backoffs_;  // By tier.
};

}  // namespace tickwire
