#include "scene/movers.hpp"

#include "common/mover/foresight.hpp"
#include "proto/wire/movers.hpp"
#include "scene/fields.hpp"

namespace tickwire {
namespace {

using limits::up_to;

CharacterSettings read_character(const pb::Character& message) {
  const CharacterSettings settings = to_settings(message);
  read_number("speed", settings.speed, limits::kMoverSpeed);
  read_number("acceleration", settings.acceleration, up_to(limits::kAcceleration));
  read_number("airAcceleration", settings.air_acceleration, up_to(limits::kAcceleration));
  read_number("jumpSpeed", settings.jump_speed, limits::kMoverSpeed);
  read_number("maxSlope", settings.max_slope, limits::kSlope);
  read_number("stepHeight", settings.step_height, up_to(limits::kSize.max));
  read_number("pushForce", settings.push_force, up_to(limits::kForce));
  return settings;
}

BallSettings read_ball(const pb::Ball& message) {
  const BallSettings settings = to_settings(message);
  read_number("speed", settings.speed, limits::kMoverSpeed);
  read_number("acceleration", settings.acceleration, up_to(limits::kAcceleration));
  read_number("jumpSpeed", settings.jump_speed, limits::kMoverSpeed);
  return settings;
}

}  // namespace

physics::MoverSettings read_mover(const pb::Body& body) {
  if (body.has_character()) {
    if (body.motion() != pb::Body::KINEMATIC) {
      throw InputError("motion", "must be kinematic, or left out, on a character");
    }
    if (body.has_path()) throw InputError("path", "a character cannot follow one; steer it");
    if (body.trigger()) throw InputError("trigger", "a character cannot be one");
    return inside("character", [&] { return read_character(body.character()); });
  }
  if (!body.has_ball()) return {};
  if (body.motion() != pb::Body::DYNAMIC) throw InputError("motion", "must be dynamic on a ball");
  return inside("ball", [&] { return read_ball(body.ball()); });
}

pb::Shape default_character_shape() {
  pb::Shape shape;
  shape.mutable_capsule()->set_radius(0.4F);
  shape.mutable_capsule()->set_height(1.8F);
  return shape;
}

}  // namespace tickwire
