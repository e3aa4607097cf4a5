#include "room/commands/commands.hpp"
#include "scene/joints.hpp"

namespace tickwire::commands {
namespace {

/// Finds the body, and completes the reference with its id and its name.
BodyId resolve(const Stage& stage, const char* field, pb::Ref& ref) {
  const BodyId id = within([&] { return field; }, [&] { return stage.bodies.find(ref); });
  stage.bodies.describe(id, ref);
  return id;
}

void refuse_rebuilding(const pb::Joint& changes) {
  const auto refuse = [](std::string_view field, bool given) {
    if (given) throw InputError(field, "cannot be changed; remove the joint and add another");
  };
  refuse("type", changes.type() != pb::Joint::TYPE_UNSET);
  refuse("a", changes.has_a());
  refuse("b", changes.has_b());
  refuse("anchor", !changes.anchor().empty());
  refuse("anchorB", !changes.anchor_b().empty());
  refuse("axis", !changes.axis().empty());
}

}  // namespace

void add_joint(const pb::Joint& command, Context context) {
  Stage& stage = context.stage;
  stage.joints.check_new(command);
  JointPlan plan = read_joint(command);
  auto joint = std::make_shared<pb::Joint>(command);
  plan.definition.a = resolve(stage, "a", *joint->mutable_a());
  if (joint->has_b()) plan.definition.b = resolve(stage, "b", *joint->mutable_b());
  if (plan.definition.b == plan.definition.a) throw InputError("b", "must not be the same as a");

  joint->set_id(number_of(stage.joints.next_id()));
  context.result.set_id(joint->id());
  stage.enrol_joint({std::move(joint)}, context.transaction);
  context.transaction.on_commit([&world = stage.world, plan] {
    physics::JointDef definition = plan.definition;
    definition.anchor = plan.anchor.value_or(world.state(definition.a).position);
    definition.anchor_b =
        plan.anchor_b.value_or(world.state(definition.b.value_or(definition.a)).position);
    world.add_joint(definition);
  });
}

void set_joint(const pb::Joint& command, Context context) {
  Stage& stage = context.stage;
  const JointId id = stage.joints.find(command);
  refuse_rebuilding(command);
  auto joint = std::make_shared<pb::Joint>(*stage.joints.at(id).definition);
  overlay(*joint, command);
  const physics::JointSettings settings = read_joint(*joint).definition.settings;
  stage.joints.replace(id, {std::move(joint)}, context.transaction);
  context.transaction.on_commit(
      [&world = stage.world, id, settings] { world.set_joint(id, settings); });
}

void remove_joint(const pb::Ref& command, Context context) {
  const JointId id = context.stage.joints.find(command);
  context.stage.forget_joint(id, context.transaction);
  context.transaction.on_commit([&world = context.stage.world, id] { world.remove_joint(id); });
}

void get_joint(const pb::Ref& command, Context context) {
  const JointId id = context.stage.joints.find(command);
  pb::JointReading& reading = *context.result.mutable_joint();
  *reading.mutable_definition() = *context.stage.joints.at(id).definition;
  context.transaction.on_commit([&world = context.stage.world, &reading, id] {
    const physics::JointState state = world.state(id);
    reading.set_position(state.position);
    reading.set_speed(state.speed);
    reading.set_force(state.force);
    reading.set_torque(state.torque);
  });
}

}  // namespace tickwire::commands
