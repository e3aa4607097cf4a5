#include "physics/movers/movers.hpp"

#include "physics/movers/probe.hpp"

namespace tickwire::physics {
namespace {

constexpr float kStill = 1e-5F;  // A shorter move is rounding, and must not keep a body awake.

bool rests_on_something(const Body& body) {
  constexpr float kLeastUp = 0.5F;
  return std::ranges::any_of(body.edges, [&](const Edge& edge) {
    return std::ranges::any_of(edge.pair->manifolds, [&](const Manifold& manifold) {
      return manifold.force() > 0 &&
             (edge.pair->b == &body ? 1.F : -1.F) * manifold.normal.y() > kLeastUp;
    });
  });
}

}  // namespace

void Movers::set(Body& body, const MoverSettings& settings) {
  const bool was_character = body.is_character;
  body.is_character = std::holds_alternative<CharacterSettings>(settings);
  body.stands_on = {};
  if (std::holds_alternative<std::monostate>(settings)) {
    steered_.erase(body.id);
    if (was_character && !body.is_dynamic()) body.set_velocity({});
    return;
  }
  Steered& steered = steered_[body.id];
  steered.body = &body;
  steered.settings = settings;
  if (!was_character) steered.state = {.velocity = to_glm(body.velocity.linear)};
}

void Movers::drive() {
  // Each goes ahead to its goal, so that the next cannot take the same place.
  for (auto& [id, steered] : steered_) {
    if (steered.body->walks()) walk(steered, std::get<CharacterSettings>(steered.settings));
  }
  for (auto& [id, steered] : steered_) {
    Body& body = *steered.body;
    if (body.walks()) {
      body.velocity = {(body.origin() - steered.start) / graph_.step_seconds()};
      if (!body.velocity.is_zero()) body.place(steered.start, body.rotation);
    } else if (const auto* ball = std::get_if<BallSettings>(&steered.settings);
               ball != nullptr && body.is_dynamic()) {
      roll(steered, *ball);
    }
  }
}

void Movers::walk(Steered& character, const CharacterSettings& settings) {
  Body& body = *character.body;
  // It turns at once, since a spin would fling whatever touches it.
  const Rotation facing =
      character.intent ? Rotation({0, 1, 0}, character.intent->yaw) : body.rotation;
  const bool turns = facing != body.rotation;
  if (turns) body.place(body.origin(), facing);

  MoverState& state = character.state = this->state(body);
  character.start = body.origin();
  Probe probe(graph_, space_, body, settings);
  const auto ground = step_character(state, settings, character.intent.value_or(Intent{}),
                                     graph_.step_seconds(), probe);
  const bool moves = to_bullet(state.position).distance2(character.start) > squared(kStill);
  if (moves || turns) {
    body.place(moves ? to_bullet(state.position) : character.start, facing);
    space_.extend(body, body.bounds);
    graph_.wake(body);
  }

  body.stands_on = BodyId{ground ? ground->id : 0};
  if (!ground) return;
  Body& support = graph_.body(body.stands_on);
  if (support.is_dynamic() &&
      (support.is_awake() || state.velocity != Vec3(0) || (moves && state.carry == Vec3(0)))) {
    const Vector feet = character.start + Vector(0, body.shape.min().y + ground->height, 0);
    graph_.apply_force(support, {{0, -state.gravity * body.properties.mass, 0}},
                       feet - support.centre());
  }
}

void Movers::roll(Steered& ball, const BallSettings& settings) {
  if (!ball.intent) return;
  Body& body = *ball.body;
  const float mass = body.properties.mass;
  const Vector wish = to_bullet(ball.intent->direction());
  if (const float share = wish.length(); share > 0) {
    const float lag = share * settings.speed - body.velocity.linear.dot(wish) / share;
    const float acceleration =
        std::clamp(lag / graph_.step_seconds(), 0.F, share * settings.acceleration);
    graph_.wake(body);
    graph_.apply_force(body, {wish * (mass * acceleration / share)}, zero());
  }
  if (ball.intent->jump && settings.jump_speed > 0 && rests_on_something(body)) {
    graph_.apply_impulse(body, {{0, mass * settings.jump_speed, 0}}, zero());
  }
}

void Movers::set_velocity(const Body& body, Vec3 velocity) {
  MoverState& state = steered_.at(body.id).state;
  state.velocity = velocity - state.carry;
}

void Movers::knock(const Body& body, const Vector& impulse) {
  steered_.at(body.id).state.velocity += to_glm(impulse) / body.properties.mass;
}

MoverState Movers::state(const Body& body) const {
  MoverState state = steered_.at(body.id).state;
  state.position = to_glm(body.origin());
  state.gravity = -graph_.gravity().y * body.properties.gravity_scale;
  if (body.walks()) {
    state.grounded &= body.stands_on != BodyId{};  // A teleport takes it off the ground.
  } else {
    state.velocity = to_glm(body.velocity.linear);
    state.grounded = rests_on_something(body);
  }
  return state;
}

std::vector<MoverProgress> Movers::progress() const {
  std::vector<MoverProgress> all;
  all.reserve(steered_.size());
  for (const auto& [id, steered] : steered_) {
    all.push_back({id, steered.intent, steered.state, steered.body->stands_on});
  }
  return all;
}

void Movers::resume(const MoverProgress& progress) {
  Steered& steered = steered_.at(progress.body);
  steered.intent = progress.intent;
  steered.state = progress.state;
  steered.body->stands_on = progress.stands_on;
}

void Movers::restore(const Saved& saved) {
  steered_ = saved;
  for (auto& [id, steered] : steered_) steered.body = &graph_.body(id);
}

Foresight Movers::foresight(Body& body) const {
  const Steered& steered = steered_.at(body.id);
  Foresight foresight{state(body), {}};
  if (const auto* settings = std::get_if<CharacterSettings>(&steered.settings)) {
    foresight.planes = Probe(graph_, space_, body, *settings)
                           .planes_around(foresight.state, steered.intent.value_or(Intent{}));
  }
  return foresight;
}

}  // namespace tickwire::physics
