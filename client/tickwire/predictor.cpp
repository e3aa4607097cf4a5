#include "tickwire/predictor.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "proto/wire/movers.hpp"

namespace tickwire::client {
namespace {

// Quick enough that the player does not steer by a wrong position, and too slow to look a jump.
constexpr Seconds kFadeTime{0.1};
// In metres. Gliding any further would show the character passing through things.
constexpr float kLargestSmoothed = 2;

}  // namespace

void Predictor::confirm(const Update& update) {
  if (update.header) {
    const pb::Header& header = *update.header;
    if (std::exchange(avatar_, BodyId{header.avatar()}) != avatar_) ahead_.reset();
    std::erase_if(pending_, [&](const Pending& input) {
      return static_cast<std::int32_t>(input.sequence - header.last_input()) <= 0;  // It wraps.
    });
    tick_rate_ = update.tick_rate;
    confirmed_tick_ = update.tick;
    confirmed_ =
        header.has_mover() ? std::optional(to_plane_prediction(header.mover())) : std::nullopt;
    needs_replay_ = true;
  }
  const BodyState* state = update.find_state(avatar_);
  if (state != nullptr && std::exchange(teleports_, state->teleports) != teleports_) ahead_.reset();
}

void Predictor::add(const InputSampler::Sample& sent) {
  const Intent intent = sent.input.intent();
  if (outruns_server()) {
    pending_.pop_front();
  } else if (ahead_) {
    step(*ahead_, intent);
  }
  pending_.push_back({sent.sequence, intent});
}

void Predictor::draw(Replica& world, const InputSampler& input, Seconds elapsed) {
  const Body* body = world.find(avatar_);
  if (body == nullptr || !body->definition->has_character() || !confirmed_ || !input.active()) {
    ahead_.reset();
    prediction_.reset();
    return;
  }
  settings_ = to_settings(body->definition->character());
  paused_ = world.game().paused();
  if (needs_replay_ || !ahead_) replay();
  prediction_->state = ahead_->state;

  // Between ticks it goes part of the way of the next step, which shows a key press at once.
  const Intent intent = input.upcoming().intent();
  const double fraction = outruns_server() ? 0 : input.fraction();
  PlanePrediction next = *ahead_;
  step(next, intent);
  const Vec3 position =
      glm::mix(ahead_->state.position, next.state.position, static_cast<float>(fraction));

  // A platform is drawn in the past, so its rider is taken back by as much of its movement.
  const double lead_ticks =
      static_cast<double>(confirmed_tick_ + pending_.size()) + fraction - world.render_tick();
  const auto lead = static_cast<float>(std::clamp(lead_ticks / tick_rate_, 0.0, 1.0));
  const auto remaining = static_cast<float>(std::exp(-elapsed / kFadeTime));
  carry_ = glm::mix(paused_ ? Vec3(0) : ahead_->state.carry, carry_, remaining);
  error_ *= remaining;
  world.place(avatar_, {position + error_ - carry_ * lead,
                        paused_ ? body->pose.rotation : glm::angleAxis(intent.yaw, Vec3(0, 1, 0))});
}

void Predictor::replay() {
  const std::optional<PlanePrediction> before = std::exchange(ahead_, confirmed_);
  for (const Pending& input : pending_) step(*ahead_, input.intent);
  needs_replay_ = false;

  const Vec3 wrong_by = before ? before->state.position - ahead_->state.position : Vec3(0);
  prediction_ = {.correction = glm::length(wrong_by)};
  error_ += wrong_by;
  if (!before || glm::length(error_) > kLargestSmoothed) {
    error_ = Vec3(0);
    carry_ = ahead_->state.carry;
  }
}

void Predictor::step(PlanePrediction& character, const Intent& intent) const {
  if (!paused_) character.step(settings_, intent, 1.F / static_cast<float>(tick_rate_));
}

}  // namespace tickwire::client
