#pragma once

#include "physics/world/body.hpp"

namespace tickwire::physics {

/// The fluid that a body displaces. Apart from the first two, the fields are sums over its mass.
struct Immersion {
  float mass = 0;
  float waterplane = 0;    // The mass grows by this for each metre that the body sinks.
  Vector moment = zero();  // It is taken about the body's origin, in world axes.
  Twist flow;
  float drag = 0;

  void add(const Immersion& more, float share) {
    mass += more.mass * share;
    waterplane += more.waterplane * share;
    moment += more.moment * share;
    flow += more.flow * share;
    drag += more.drag * share;
  }
};

/// Looks among a body's neighbours for fluids. Where they overlap, it counts the volume once.
Immersion immersion_of(const Body& body, const Vector& up);

}  // namespace tickwire::physics
