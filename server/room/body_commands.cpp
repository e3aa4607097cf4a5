#include <algorithm>

#include "room/commands.hpp"
#include "scene/bodies.hpp"
#include "scene/shapes.hpp"

namespace tickwire::commands {
namespace {

/// Snapshots carry a body's state apart from its definition.
std::shared_ptr<const pb::Body> to_definition(pb::Body body, BodyId id) {
  body.set_id(number_of(id));
  body.clear_position();
  body.clear_rotation();
  body.clear_velocity();
  body.clear_angular_velocity();
  normalise_rotations(*body.mutable_shape());
  return std::make_shared<const pb::Body>(std::move(body));
}

/// New properties wake a body, which new data should not. They are its optional fields.
bool changes_properties(const pb::Body& changes) {
  std::vector<const google::protobuf::FieldDescriptor*> given;
  pb::Body::GetReflection()->ListFields(changes, &given);
  return std::ranges::any_of(given,
                             [](const auto* field) { return field->has_optional_keyword(); });
}

}  // namespace

void redefine(BodyId id, BodyEntry entry, Context context) {
  context.stage.bodies.replace(id, std::move(entry), context.transaction);
  context.transaction.on_commit([&stage = context.stage, id] { stage.defined.push_back(id); });
}

void spawn(const pb::Body& command, Context context) {
  Stage& stage = context.stage;
  stage.bodies.check_new(command);
  pb::Body body = stage.prefabs.fill(command);
  physics::BodyDef definition = read_body(body, stage.prefabs.shape_of(command));
  check_in_bounds(definition.position, definition.properties.motion, stage.settings);
  std::optional<physics::Path> path = read_path(body);

  const BodyId id = stage.bodies.next_id();
  stage.bodies.add({to_definition(std::move(body), id), definition.shape, definition.properties},
                   context.transaction);
  context.result.set_id(number_of(id));
  context.transaction.on_commit(
      [&stage, definition = std::move(definition), path = std::move(path)] {
        const BodyId spawned = stage.world.spawn(definition);
        if (path) stage.world.follow(spawned, *path);
        stage.defined.push_back(spawned);
      });
}

void remove(const pb::Ref& command, Context context) {
  const BodyId id = context.stage.bodies.find(command);
  context.stage.forget_body(id, context.transaction);
  context.transaction.on_commit([&world = context.stage.world, id] { world.remove(id); });
}

void set(const pb::Body& command, Context context) {
  const BodyId id = context.stage.bodies.find(command);
  if (!command.prefab().empty()) throw InputError("prefab", "can only be given on spawning");
  const BodyEntry& old = context.stage.bodies.at(id);
  pb::Body body = *old.definition;
  if (command.has_motion() && command.motion() != pb::Body::KINEMATIC) body.clear_path();
  overlay(body, command);
  const physics::BodyDef changed =
      read_body(body, command.has_shape() ? read_shape(command.shape()) : old.shape);
  const auto path = command.has_path() ? read_path(body) : std::nullopt;

  const bool new_shape = changed.shape != old.shape;
  const bool new_properties = changes_properties(command);
  redefine(id, {to_definition(std::move(body), id), changed.shape, changed.properties}, context);
  physics::World& world = context.stage.world;
  context.transaction.on_commit([&world, id, changed, new_shape, new_properties] {
    // In this order the world never holds a dynamic body or a trigger that has no volume.
    if (new_shape && changed.shape.is_solid()) world.set_shape(id, changed.shape);
    if (new_properties) world.set_properties(id, changed.properties);
    if (new_shape && !changed.shape.is_solid()) world.set_shape(id, changed.shape);
  });
  place_body(id, command.position(), command.rotation(), context);
  if (path) {
    context.transaction.on_commit([&world, id, route = *path] { world.follow(id, route); });
  } else if (changed.properties.motion != physics::Motion::kStatic) {
    set_body_velocity(id, command.velocity(), command.angular_velocity(), context);
  }
}

void get(const pb::Ref& command, Context context) {
  const BodyId id = context.stage.bodies.find(command);
  *context.result.mutable_body() = *context.stage.bodies.at(id).definition;
  context.transaction.on_commit([context, id] {
    const BodyState state = context.stage.world.state(id);
    pb::Body& body = *context.result.mutable_body();
    assign(body.mutable_position(), state.position);
    assign(body.mutable_rotation(), state.rotation);
    assign(body.mutable_velocity(), state.velocity);
    assign(body.mutable_angular_velocity(), state.angular_velocity);
    context.result.set_asleep(state.asleep);
  });
}

}  // namespace tickwire::commands
