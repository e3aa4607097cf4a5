#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include <glm/vec2.hpp>

#include "common/mover/mover.hpp"
#include "proto/game.pb.h"
#include "tickwire/time.hpp"

namespace tickwire::client {

/// What a player is doing with the controls.
struct Input {
  static constexpr std::uint32_t kJump = 1;

  glm::vec2 move{0};  // X and Z from -1 to 1, turned by the yaw. At yaw 0, {0, -1} is forward.
  glm::vec2 look{0};  // Yaw and pitch.
  std::uint32_t buttons = 0;  // A bit for each one held.

  [[nodiscard]] Intent intent() const { return {move, look.x, (buttons & kJump) != 0, look.y}; }
};

/// Turns what the game sets, at any frame rate, into exactly one numbered input a tick.
class InputSampler {
 public:
  struct Sample {
    Input input;
    double view_tick = 0;
    std::uint32_t sequence = 0;

    void write(pb::Input& message) const;
  };

  /// `view_tick` is the picture that the player is looking at.
  void set(Input input, double view_tick);
  /// The next input that is due. There are none before the first `set`.
  std::optional<Sample> next(TimePoint now, Seconds tick_interval, double view_tick);
  /// While nothing can be sent: presses are not saved up for later.
  void idle();

  [[nodiscard]] bool active() const { return held_.has_value(); }
  /// What the next input will be unless the game changes it, and how much of its tick has passed.
  [[nodiscard]] Input upcoming() const;
  [[nodiscard]] double fraction() const { return owed_; }

 private:
  std::optional<Input> held_;
  /// Presses and releases that have yet to be sent. Each gets a tick, with the aim of its moment.
  std::deque<Sample> changes_;
  std::optional<TimePoint> counted_to_;
  double owed_ = 0;  // In ticks.
  std::uint32_t sequence_ = 0;
};

}  // namespace tickwire::client
