#include "physics/dynamics/flight.hpp"

#include "physics/collision/trajectory.hpp"

namespace tickwire::physics {
namespace {

bool wobbles(const Body& body) {
  return !body.collider().turns_evenly && !glm::any(body.properties.lock_rotation) &&
         !body.velocity.angular.isZero();
}

/// Euler's equations, for a spin in the body's frame. Scaled by the root of the inertia, the spin
/// keeps its length, the energy, and turns about the least and the greatest axis.
Vector precessed(const Collider& collider, const Vector& spin, float seconds) {
  const Vector& inertia = collider.principal_inertia;
  const int least = inertia.minAxis();
  const int greatest = inertia.maxAxis();
  const Vector roots(std::sqrt(inertia.x()), std::sqrt(inertia.y()), std::sqrt(inertia.z()));
  const float rate = seconds / (roots.x() * roots.y() * roots.z());
  Vector scaled = spin * collider.principal_axes * roots;
  const auto turn_about = [&](int axis, float share) {
    const float angle =
        share * rate * (inertia[axis] - inertia[3 - least - greatest]) * scaled[axis];
    // The rational form of a rotation, which needs no sine.
    const float tangent = angle / 2 * (1 + squared(angle) / 12);
    const float scale = 1 / (1 + squared(tangent));
    const float sine = 2 * tangent * scale;
    const float cosine = (1 - squared(tangent)) * scale;
    const float first = scaled[(axis + 1) % 3];
    const float second = scaled[(axis + 2) % 3];
    scaled[(axis + 1) % 3] = first * cosine - second * sine;
    scaled[(axis + 2) % 3] = first * sine + second * cosine;
  };
  turn_about(least, 0.5F);
  turn_about(greatest, 1);
  turn_about(least, 0.5F);
  return collider.principal_axes * (scaled / roots);
}

void tumble(Body& body, float seconds) {
  constexpr float kLongestTurn = 0.25F;
  constexpr float kMostLegs = 32;
  const Collider& collider = body.collider();
  const float legs =
      std::min(std::ceil(body.move.angular.length() / kLongestTurn + 1e-3F), kMostLegs);
  Vector spin = body.velocity.angular * body.frame().getBasis();
  const Vector momentum = body.frame().getBasis() * (collider.distribution.inertia * spin);

  Rotation rotation = body.rotation;
  for (int leg = 0; leg < static_cast<int>(legs); ++leg) {
    spin = precessed(collider, spin, seconds / legs / 2);
    const Vector turn = quatRotate(rotation, spin) * seconds;
    const float start = static_cast<float>(leg) / legs;
    if (legs > 1)
      body.legs.push_back({start, body.move.linear * start, rotation, {body.move.linear, turn}});
    rotation = rotation_by(turn / legs) * rotation;
    spin = precessed(collider, spin, seconds / legs / 2);
  }
  // Its angular momentum must not wander.
  const Vector strayed = quatRotate(rotation, collider.distribution.inertia * spin);
  const Vector correction = direction_or(strayed, zero()).cross(direction_or(momentum, zero()));
  body.end_rotation = (rotation_by(correction) * rotation).normalized();
  body.velocity.angular = quatRotate(body.end_rotation, spin);
}

/// Returns the distance covered.
Vector advance(Vector& velocity, const Vector& acceleration, float damping, float seconds) {
  const float decay = damping * seconds;
  // The integrals of exp(-damping t), once and twice. Their closed forms cancel when it is small.
  const bool is_slight = decay < 0.01F;
  const float once =
      seconds * (is_slight ? 1 - decay / 2 + squared(decay) / 6 : -portable::expm1(-decay) / decay);
  const float twice =
      is_slight ? squared(seconds) * (0.5F - decay / 6) : (seconds - once) / damping;
  const Vector distance = velocity * once + acceleration * twice;
  velocity += (acceleration - velocity * damping) * once;
  return distance;
}

}  // namespace

void fly(Body& body, float seconds) {
  const Properties& properties = body.properties;
  body.move = {
      advance(body.velocity.linear, body.acceleration.linear, properties.linear_damping, seconds),
      advance(body.velocity.angular, body.acceleration.angular, properties.angular_damping,
              seconds)};
  if (wobbles(body)) {
    tumble(body, seconds);
  } else if (!body.move.angular.isZero()) {
    body.end_rotation = (rotation_by(body.move.angular) * body.rotation).normalized();
  }
  measure_travel(body);
}

Vector carry_spin(const Body& body, const Vector& spin, const Rotation& from, const Rotation& to,
                  float seconds) {
  if (!wobbles(body)) return spin;
  return quatRotate(to, precessed(body.collider(), quatRotate(from.inverse(), spin), seconds));
}

bool is_gyroscope(const Body& body) {
  constexpr float kSlowTurn = 0.2F;  // In a step.
  if (body.move.angular.length2() < squared(kSlowTurn) || !wobbles(body)) return false;
  const Vector turn = body.move.angular * body.frame().getBasis() * body.collider().principal_axes;
  const Vector& inertia = body.collider().principal_inertia;
  const int axis = turn.closestAxis();
  return turn.length2() - squared(turn[axis]) < squared(kSlowTurn) &&
         std::abs(inertia[(axis + 1) % 3] / inertia[(axis + 2) % 3] - 1) < 0.01F;
}

}  // namespace tickwire::physics
