#include "proto/wire/movers.hpp"

#include "proto/wire/vectors.hpp"

namespace tickwire {
namespace {

constexpr Vec3 kUp{0, 1, 0};

void assign_unless(Vec3 usual, Floats* list, Vec3 vector) {
  if (vector != usual) assign(list, vector);
}

}  // namespace

PlanePrediction to_plane_prediction(const pb::MoverState& message) {
  PlanePrediction prediction{
      {to_vec3(message.position()), to_vec3(message.velocity()), to_vec3(message.carry()),
       message.grounded(), to_vec3(message.ground_normal(), kUp), message.gravity()},
      {}};
  for (const auto& plane : message.planes()) {
    prediction.planes.push_back(
        {to_vec3(plane.normal(), kUp), plane.gap(), to_vec3(plane.velocity())});
  }
  return prediction;
}

void assign(pb::MoverState& message, const PlanePrediction& prediction) {
  const MoverState& state = prediction.state;
  message.Clear();
  assign(message.mutable_position(), state.position);
  assign_unless(Vec3(0), message.mutable_velocity(), state.velocity);
  assign_unless(Vec3(0), message.mutable_carry(), state.carry);
  message.set_grounded(state.grounded);
  assign_unless(kUp, message.mutable_ground_normal(), state.ground_normal);
  message.set_gravity(state.gravity);
  for (const MoverPlane& plane : prediction.planes) {
    auto& added = *message.add_planes();
    assign_unless(kUp, added.mutable_normal(), plane.normal);
    added.set_gap(plane.gap);
    assign_unless(Vec3(0), added.mutable_velocity(), plane.velocity);
  }
}

CharacterSettings to_settings(const pb::Character& message) {
  CharacterSettings settings;
  if (message.has_speed()) settings.speed = message.speed();
  if (message.has_acceleration()) settings.acceleration = message.acceleration();
  if (message.has_air_acceleration()) settings.air_acceleration = message.air_acceleration();
  if (message.has_jump_speed()) settings.jump_speed = message.jump_speed();
  if (message.has_max_slope()) settings.max_slope = message.max_slope();
  if (message.has_step_height()) settings.step_height = message.step_height();
  if (message.has_push_force()) settings.push_force = message.push_force();
  if (message.has_crouch_scale()) settings.crouch_scale = message.crouch_scale();
  if (pb::Character::Mode_IsValid(message.mode())) {
    settings.mode = static_cast<CharacterSettings::Mode>(message.mode());
  }
  settings.crouch = message.crouch();
  return settings;
}

BallSettings to_settings(const pb::Ball& message) {
  BallSettings settings;
  if (message.has_speed()) settings.speed = message.speed();
  if (message.has_acceleration()) settings.acceleration = message.acceleration();
  if (message.has_jump_speed()) settings.jump_speed = message.jump_speed();
  return settings;
}

}  // namespace tickwire
