#include "physics/collision/trajectory.hpp"

namespace tickwire::physics {

Leg leg_at(const Body& body, float time) {
  Leg leg{0, zero(), body.rotation, body.move};
  for (const Leg& later : body.legs) {
    if (later.start <= time) leg = later;
  }
  const Twist since = leg.rate * (time - leg.start);
  return {time, leg.shift + since.linear, rotation_by(since.angular) * leg.rotation, leg.rate};
}

Glide glide_of(const Body& body, const Vector& base, float from, float to) {
  const Vector origin = body.origin() - base;
  if (from == 0) {
    const Twist& rate = body.legs.empty() ? body.move : body.legs[0].rate;
    return {Frame(body.frame().getBasis(), origin), origin + body.centre_offset, rate * to};
  }
  const Leg leg = leg_at(body, from);
  const Matrix basis(leg.rotation);
  const Vector centre = origin + body.centre_offset + leg.shift;
  return {Frame(basis, centre - basis * (body.centre_offset * body.frame().getBasis())), centre,
          leg.rate * (to - from)};
}

Bounds bounds_of_move(const Body& body) {
  Bounds all = body.bounds.swept(body.move.linear);
  for (const Leg& leg : body.legs) all = all.merged(body.bounds.moved(leg.shift));
  return all.grown(body.swing);
}

float next_bend(const Body& body, float time) {
  const auto next = std::ranges::upper_bound(body.legs, time, {}, &Leg::start);
  return next == body.legs.end() ? 1 : next->start;
}

}  // namespace tickwire::physics
