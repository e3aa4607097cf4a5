#include "room/capture.hpp"

#include <algorithm>

namespace tickwire {
namespace {

using Kind = physics::Event::Kind;

void describe_pair(const Stage& stage, const physics::Event& event, pb::Event::Contact& contact) {
  stage.bodies.describe(event.a, *contact.mutable_a());
  stage.bodies.describe(event.b, *contact.mutable_b());
  assign(contact.mutable_point(), event.point);
  assign(contact.mutable_normal(), event.normal);
  contact.set_impulse(event.impulse);
}

void describe_pair(const Stage& stage, const physics::Event& event, pb::Event::Trigger& trigger) {
  stage.bodies.describe(event.a, *trigger.mutable_trigger());
  stage.bodies.describe(event.b, *trigger.mutable_body());
}

void describe(const Stage& stage, const physics::Event& event, pb::Event& out) {
  switch (event.kind) {
    case Kind::kContactBegin:
      return describe_pair(stage, event, *out.mutable_contact_begin());
    case Kind::kContactEnd:
      return describe_pair(stage, event, *out.mutable_contact_end());
    case Kind::kTriggerEnter:
      return describe_pair(stage, event, *out.mutable_trigger_enter());
    case Kind::kTriggerExit:
      return describe_pair(stage, event, *out.mutable_trigger_exit());
    case Kind::kJointBroken:
      return stage.joints.describe(event.joint, *out.mutable_joint_broken());
    case Kind::kLeftWorld:
      return stage.bodies.describe(event.a, *out.mutable_left_world());
  }
}

void forget_the_lost(Stage& stage, const std::vector<physics::Event>& events) {
  Transaction transaction;
  for (const physics::Event& event : events) {
    if (event.kind == Kind::kLeftWorld) stage.forget_body(event.a, transaction);
    if (event.kind == Kind::kJointBroken && stage.joints.contains(event.joint)) {
      stage.forget_joint(event.joint, transaction);
    }
  }
  transaction.commit();
}

std::vector<BodyId> take_sorted(std::vector<BodyId>& source) {
  std::vector<BodyId> ids = std::exchange(source, {});
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

/// The world does not report a sleeper whose data alone has changed, so its state is added here.
void add_definitions(Stage& stage, Snapshot& snapshot) {
  std::vector<BodyState>& states = snapshot.states;
  const std::ptrdiff_t reported = std::ssize(states);
  for (const BodyId id : take_sorted(stage.defined)) {
    if (!stage.bodies.contains(id)) continue;
    snapshot.defined.push_back(stage.bodies.at(id).definition);
    if (!std::ranges::binary_search(states.begin(), states.begin() + reported, id, {},
                                    &BodyState::id)) {
      states.push_back(stage.world.state(id));
    }
  }
  std::ranges::inplace_merge(states, states.begin() + reported, {}, &BodyState::id);
}

}  // namespace

std::shared_ptr<const Snapshot> capture(Stage& stage, Tick tick, BodyId first_unseen) {
  physics::StepReport report = stage.world.take_report();
  forget_the_lost(stage, report.events);
  auto snapshot = std::make_shared<Snapshot>();
  snapshot->tick = tick;
  snapshot->states = std::move(report.states);
  add_definitions(stage, *snapshot);
  snapshot->removed = take_sorted(stage.removed);
  std::erase_if(snapshot->removed, [&](BodyId id) { return id >= first_unseen; });
  snapshot->events.reserve(report.events.size());
  for (const physics::Event& event : report.events) {
    describe(stage, event, snapshot->events.emplace_back());
    snapshot->events.back().set_tick(tick);
  }
  stage.bodies.end_tick();
  stage.joints.end_tick();
  return snapshot;
}

}  // namespace tickwire
