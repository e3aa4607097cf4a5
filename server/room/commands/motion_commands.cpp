#include "proto/wire/shared_shape.hpp"
#include "room/commands/commands.hpp"
#include "scene/bodies.hpp"

namespace tickwire::commands {
namespace {

using physics::Motion;

/// The parts of a pose that a command gives.
struct PoseChange {
  PoseChange(const Floats& new_position, const Floats& new_rotation)
      : position(read_vector("position", new_position)),
        rotation(read_rotation("rotation", new_rotation)) {}

  [[nodiscard]] Pose applied_to(const BodyState& state) const {
    return {position.value_or(state.position), rotation.value_or(state.rotation)};
  }

  std::optional<Vec3> position;
  std::optional<Quat> rotation;
};

void require_either(std::string_view first, const Floats& a, std::string_view second,
                    const Floats& b) {
  if (!a.empty() || !b.empty()) return;
  throw InputError(fmt::format(R"(needs "{}" or "{}")", first, second));
}

/// `limit` is on the change of motion, so that it follows the body's mass and size.
physics::Push read_push(const BodyEntry& body, std::string_view linear_field, const Floats& linear,
                        std::string_view angular_field, const Floats& angular, const Floats& point,
                        float limit) {
  if (body.properties.motion != Motion::kDynamic && !body.definition->has_character()) {
    throw InputError("only a dynamic body or a character can be pushed");
  }
  require_either(linear_field, linear, angular_field, angular);
  const float most = limit * body.properties.mass;
  const float radius = body.shape.solid.radius();
  return {.linear = read_vector(linear_field, linear, most).value_or(Vec3{0}),
          .angular = read_vector(angular_field, angular, most * radius * radius).value_or(Vec3{0}),
          .point = read_vector("point", point)};
}

/// Earlier forces of the same batch count too, although the world has yet to hear of them.
void count_force(BodyId id, Context context) {
  auto& uncommitted = context.stage.uncommitted_forces;
  const auto forget = [&uncommitted, id] { uncommitted.erase(id); };
  context.transaction.on_commit(forget);
  context.transaction.on_abort(forget);
  if (context.stage.world.force_count(id) + ++uncommitted[id] > limits::kForcesOnABody) {
    throw InputError(
        fmt::format("the body already has {} forces that have yet to end, which is "
                    R"(the most; give fewer "seconds", or add them up into one)",
                    limits::kForcesOnABody));
  }
}

/// The world takes a body off its path by itself; this keeps the definition true.
void forget_path(BodyId id, Context context) {
  const BodyEntry& entry = context.stage.bodies.at(id);
  if (!entry.definition->has_path()) return;
  pb::Body body = without_shape(*entry.definition);
  body.clear_path();
  redefine(id, std::move(body), entry, context);
}

}  // namespace

void place_body(BodyId id, const Floats& position, const Floats& rotation, Context context) {
  if (position.empty() && rotation.empty()) return;
  const PoseChange change(position, rotation);
  if (change.position) {
    check_in_bounds(*change.position, context.stage.bodies.at(id).properties.motion,
                    context.stage.settings);
  }
  context.transaction.on_commit([&world = context.stage.world, id, change] {
    world.teleport(id, change.applied_to(world.state(id)));
  });
}

void set_body_velocity(BodyId id, const Floats& velocity, const Floats& angular_velocity,
                       Context context) {
  if (velocity.empty() && angular_velocity.empty()) return;
  const auto linear = read_vector("velocity", velocity, limits::kSpeed);
  const auto angular = read_vector("angularVelocity", angular_velocity, limits::kSpin);
  forget_path(id, context);
  context.transaction.on_commit([&world = context.stage.world, id, linear, angular] {
    const BodyState now = world.state(id);
    world.set_velocity(id, linear.value_or(now.velocity), angular.value_or(now.angular_velocity));
  });
}

void impulse(const pb::Impulse& command, Context context) {
  const BodyId id = context.stage.bodies.find(command);
  const physics::Push push =
      read_push(context.stage.bodies.at(id), "impulse", command.impulse(), "angularImpulse",
                command.angular_impulse(), command.point(), limits::kSpeed);
  context.transaction.on_commit(
      [&world = context.stage.world, id, push] { world.apply_impulse(id, push); });
}

void force(const pb::Force& command, Context context) {
  const BodyId id = context.stage.bodies.find(command);
  const physics::Push push =
      read_push(context.stage.bodies.at(id), "force", command.force(), "torque", command.torque(),
                command.point(), limits::kAcceleration);
  const float seconds = read_number("seconds", command.seconds(), limits::kSeconds);
  count_force(id, context);
  context.transaction.on_commit(
      [&world = context.stage.world, id, push, seconds] { world.apply_force(id, push, seconds); });
}

void set_velocity(const pb::SetVelocity& command, Context context) {
  const BodyId id = context.stage.bodies.find(command);
  if (context.stage.bodies.at(id).properties.motion == Motion::kStatic) {
    throw InputError("a static body cannot move; make it kinematic");
  }
  require_either("velocity", command.velocity(), "angularVelocity", command.angular_velocity());
  set_body_velocity(id, command.velocity(), command.angular_velocity(), context);
}

void teleport(const pb::Teleport& command, Context context) {
  const BodyId id = context.stage.bodies.find(command);
  require_either("position", command.position(), "rotation", command.rotation());
  place_body(id, command.position(), command.rotation(), context);
}

void move_to(const pb::MoveTo& command, Context context) {
  const BodyId id = context.stage.bodies.find(command);
  if (context.stage.bodies.at(id).properties.motion != Motion::kKinematic) {
    throw InputError("only a kinematic body can be driven to a pose");
  }
  if (context.stage.bodies.at(id).has_mover()) {
    throw InputError("a character cannot be driven to a pose; steer it or teleport it");
  }
  require_either("position", command.position(), "rotation", command.rotation());
  const PoseChange change(command.position(), command.rotation());
  const float seconds = read_number("seconds", command.seconds(), limits::kSeconds);
  forget_path(id, context);
  context.transaction.on_commit([&world = context.stage.world, id, change, seconds] {
    world.move_to(id, change.applied_to(world.state(id)), seconds);
  });
}

}  // namespace tickwire::commands
