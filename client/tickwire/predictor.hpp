#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "common/mover/plane_prediction.hpp"
#include "tickwire/input_sampler.hpp"
#include "tickwire/replica.hpp"

namespace tickwire::client {

struct Prediction {
  MoverState state;      // After every input sent.
  float correction = 0;  // How far the latest snapshot moved it, in metres.
};

/// Runs the player's own character ahead of the server: from the state that the server last
/// confirmed, through the inputs that it had yet to apply. It has no socket and no clock.
class Predictor {
 public:
  /// Give it every update, as soon as it has arrived.
  void confirm(const Update& update);
  void add(const InputSampler::Sample& sent);
  /// They went down with a connection.
  void forget_inputs() { pending_.clear(); }
  /// Once a frame, after those: moves the avatar in the picture to where the player has taken it.
  void draw(Replica& world, const InputSampler& input, Seconds elapsed);

  [[nodiscard]] const std::optional<Prediction>& prediction() const { return prediction_; }

 private:
  struct Pending {
    std::uint32_t sequence;
    Intent intent;
  };

  void replay();
  void step(PlanePrediction& character, const Intent& intent) const;
  [[nodiscard]] bool outruns_server() const { return pending_.size() >= tick_rate_; }

  std::uint32_t tick_rate_ = 60;
  BodyId avatar_{};  // As of the newest update, which the picture may not have reached.
  std::uint32_t teleports_ = 0;
  Tick confirmed_tick_ = 0;
  std::optional<PlanePrediction> confirmed_;  // If the avatar is a character.
  bool needs_replay_ = false;
  std::deque<Pending> pending_;

  CharacterSettings settings_;
  bool paused_ = false;
  std::optional<PlanePrediction> ahead_;
  std::optional<Prediction> prediction_;
  Vec3 error_{0};  // What is left to smooth away, of the corrections so far.
  Vec3 carry_{0};  // The velocity of what it stands on, smoothed.
};

}  // namespace tickwire::client
