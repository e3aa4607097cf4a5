#include "room/save/movers.hpp"

#include "scene/fields.hpp"

namespace tickwire {
namespace {

using physics::CharacterState;
using physics::VehicleState;
using SavedMover = pb::Checkpoint::Mover;

// A running world can pass the limits on what it is given, but not these.
constexpr float kFastestMover = 1e6F;
constexpr float kStrongestRow = 1e30F;

void write_state(std::monostate /*nothing*/, SavedMover& /*out*/) {}

void write_state(const CharacterState& state, SavedMover& out) {
  pb::MoverState& motion = *out.mutable_state();
  assign(motion.mutable_velocity(), state.motion.velocity);
  assign(motion.mutable_carry(), state.motion.carry);
  assign(motion.mutable_ground_normal(), state.motion.ground_normal);
  motion.set_grounded(state.motion.grounded);
  out.set_stands_on(static_cast<std::uint32_t>(state.ground));

  pb::SavedCharacter& rest = *out.mutable_character();
  rest.set_sinking(state.sinking);
  if (state.traction != Vec3(0)) assign(rest.mutable_traction(), state.traction);
  if (state.strain != Vec3(0)) assign(rest.mutable_strain(), state.strain);
  rest.set_gained(state.gained);
  for (const auto& [by, normal] : state.pins) {
    if (by == BodyId{}) continue;
    pb::SavedCharacter::Pin& pin = *rest.add_pins();
    pin.set_by(static_cast<std::uint32_t>(by));
    assign(pin.mutable_normal(), normal);
  }
  rest.set_pressed_seconds(state.pressed_seconds);
  rest.set_squeezed(state.squeezed);
  rest.set_crouching(state.crouching);
  rest.set_propped(state.propped);
}

void write_state(const VehicleState& state, SavedMover& out) {
  pb::SavedVehicle& vehicle = *out.mutable_vehicle();
  vehicle.set_curvature(state.curvature);
  for (const VehicleState::Wheel& wheel : state.wheels) {
    pb::SavedVehicle::Wheel& saved = *vehicle.add_wheels();
    saved.set_turns(wheel.turns);
    saved.set_spin(wheel.spin);
    saved.set_travel(wheel.travel);
    saved.set_spring_force(wheel.spring_force);
    saved.set_stop_force(wheel.stop_force);
    saved.set_drive_force(wheel.drive_force);
    saved.set_side_force(wheel.side_force);
  }
  auto& wheels = *vehicle.mutable_wheels();
  while (!wheels.empty() && wheels.rbegin()->ByteSizeLong() == 0) wheels.RemoveLast();
}

float read_either_way(std::string_view field, float value, float most = kFastestMover) {
  return read_number(field, value, limits::either_way(most));
}

CharacterState read_character_state(const SavedMover& saved) {
  const auto read_or_zero = [](std::string_view field, const Floats& list, float most) {
    return read_vector(field, list, most).value_or(Vec3(0));
  };
  const pb::MoverState& motion = saved.state();
  const pb::SavedCharacter& rest = saved.character();
  CharacterState state{
      .motion = {.velocity = read_or_zero("velocity", motion.velocity(), kFastestMover),
                 .carry = read_or_zero("carry", motion.carry(), kFastestMover),
                 .grounded = motion.grounded() && saved.stands_on() != 0,
                 .ground_normal = require_vector("groundNormal", motion.ground_normal(), 2)},
      .ground = BodyId{saved.stands_on()},
      .sinking = read_either_way("sinking", rest.sinking()),
      .traction = read_or_zero("traction", rest.traction(), kStrongestRow),
      .strain = read_or_zero("strain", rest.strain(), 2),
      .gained = read_either_way("gained", rest.gained()),
      .pressed_seconds = read_number("pressedSeconds", rest.pressed_seconds(), limits::kSeconds),
      .squeezed = rest.squeezed(),
      .crouching = rest.crouching(),
      .propped = rest.propped()};
  check_count("pins", rest.pins_size(), 0, state.pins.size(), "pins");
  for (int i = 0; i < rest.pins_size(); ++i) {
    state.pins.at(i) = {BodyId{rest.pins(i).by()},
                        require_vector("normal", rest.pins(i).normal(), 2)};
  }
  return state;
}

VehicleState read_vehicle_state(const pb::SavedVehicle& saved) {
  VehicleState state{.curvature = read_either_way("curvature", saved.curvature())};
  check_count("wheels", saved.wheels_size(), 0, state.wheels.size(), "wheels");
  for (int i = 0; i < saved.wheels_size(); ++i) {
    const pb::SavedVehicle::Wheel& wheel = saved.wheels(i);
    state.wheels.at(i) = {read_either_way("turns", wheel.turns(), WheelPose::kTurnsToWrap),
                          read_either_way("spin", wheel.spin(), kStrongestRow),
                          read_either_way("travel", wheel.travel()),
                          read_either_way("springForce", wheel.spring_force(), kStrongestRow),
                          read_either_way("stopForce", wheel.stop_force(), kStrongestRow),
                          read_either_way("driveForce", wheel.drive_force(), kStrongestRow),
                          read_either_way("sideForce", wheel.side_force(), kStrongestRow)};
  }
  return state;
}

Intent read_saved_intent(const SavedMover::Intent& saved) {
  check_length("move", saved.move(), 2, "[x, z]");
  check_numbers("move", saved.move(), limits::either_way(1));
  return {.move = {saved.move(0), saved.move(1)},
          .yaw = read_either_way("yaw", saved.yaw(), limits::kAngle),
          .jump = saved.jump(),
          .pitch = read_either_way("pitch", saved.pitch(), limits::kAngle)};
}

}  // namespace

void write_mover(const physics::MoverProgress& mover, SavedMover& out) {
  out.set_body(static_cast<std::uint32_t>(mover.body));
  if (mover.intent) {
    SavedMover::Intent& intent = *out.mutable_intent();
    intent.add_move(mover.intent->move.x);
    intent.add_move(mover.intent->move.y);
    intent.set_yaw(mover.intent->yaw);
    intent.set_jump(mover.intent->jump);
    intent.set_pitch(mover.intent->pitch);
  }
  std::visit([&](const auto& state) { write_state(state, out); }, mover.state);
}

physics::MoverProgress read_saved_mover(const SavedMover& saved, const pb::Body& definition) {
  if (definition.mover_case() == pb::Body::MOVER_NOT_SET) throw InputError("does not fit its body");
  physics::MoverProgress progress{.body = BodyId{saved.body()}};
  if (saved.has_intent()) progress.intent = read_saved_intent(saved.intent());
  if (definition.has_character()) progress.state = read_character_state(saved);
  if (definition.has_vehicle()) progress.state = read_vehicle_state(saved.vehicle());
  return progress;
}

}  // namespace tickwire
