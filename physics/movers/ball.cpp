#include "physics/movers/ball.hpp"

#include "physics/collision/pair.hpp"

namespace tickwire::physics {

bool rests_on_something(const Body& body) {
  constexpr float kLeastUp = 0.5F;
  return std::ranges::any_of(body.edges, [&](const Edge& edge) {
    return std::ranges::any_of(edge.pair->manifolds, [&](const Manifold& manifold) {
      return manifold.force() > 0 &&
             (edge.pair->b == &body ? 1.F : -1.F) * manifold.normal.y() > kLeastUp;
    });
  });
}

void roll(BodyGraph& graph, Body& body, const BallSettings& settings, const Intent& intent) {
  const float mass = body.properties.mass;
  const Vector wish = to_bullet(intent.direction());
  if (const float share = wish.length(); share > 0) {
    const float lag = share * settings.speed - body.velocity.linear.dot(wish) / share;
    const float acceleration =
        std::clamp(lag / graph.step_seconds(), 0.F, share * settings.acceleration);
    graph.wake(body);
    graph.apply_force(body, {wish * (mass * acceleration / share)}, zero());
  }
  if (intent.jump && settings.jump_speed > 0 && rests_on_something(body)) {
    graph.apply_impulse(body, {{0, mass * settings.jump_speed, 0}}, zero());
  }
}

}  // namespace tickwire::physics
