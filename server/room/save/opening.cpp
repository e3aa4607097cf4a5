#include "room/save/opening.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include "room/commands/commands.hpp"

namespace tickwire {
namespace {

template <class Id, class Entry>
void skip_ahead(std::uint32_t next, Roster<Id, Entry>& roster, physics::World& world) {
  if (Id{next} <= roster.next_id()) return;
  roster.skip_to(Id{next});
  world.skip_to(Id{next});
}

/// What the scene has gained since would take the ids that the rules were given.
void drop_additions(const pb::Checkpoint& checkpoint, Stage& stage) {
  const pb::Checkpoint::Opening& opening = checkpoint.opening();
  if (opening.next_body() == 0) return;  // The checkpoint does not say what the scene had.
  std::set<std::string_view> saved;
  for (const auto& body : checkpoint.bodies()) saved.insert(body.body().name());
  saved.erase("");
  std::vector<BodyPlan>& bodies = stage.scene_bodies;
  for (std::size_t i = bodies.size();
       i > 0 && bodies.size() > opening.next_body() - opening.first_body(); --i) {
    if (saved.contains(bodies[i - 1].definition.name())) continue;
    std::swap(bodies[i - 1], bodies.back());
    bodies.pop_back();
  }
  stage.scene_joints.resize(std::min<std::size_t>(stage.scene_joints.size(),
                                                  opening.next_joint() - opening.first_joint()));
}

bool try_to_build_scene(Stage& stage) {
  Transaction transaction;
  pb::Result unread;
  try {
    commands::reset({}, {stage, transaction, unread});
  } catch (const InputError&) {
    transaction.abort();
    return false;
  }
  transaction.commit();
  return true;
}

}  // namespace

pb::Checkpoint::Opening opening_of(const Stage& stage, std::int64_t seed) {
  pb::Checkpoint::Opening opening;
  opening.set_tick(stage.tick);
  opening.set_seed(seed);
  opening.set_first_body(number_of(stage.first_body));
  opening.set_first_joint(number_of(stage.first_joint));
  opening.set_next_body(number_of(stage.bodies.next_id()));
  opening.set_next_joint(number_of(stage.joints.next_id()));
  opening.set_next_player(number_of(stage.players.next_id()));
  return opening;
}

void stage_opening(const pb::Checkpoint& checkpoint, Stage& stage) {
  const pb::Checkpoint::Opening& opening = checkpoint.opening();
  drop_additions(checkpoint, stage);
  skip_ahead(opening.first_body(), stage.bodies, stage.world);
  skip_ahead(opening.first_joint(), stage.joints, stage.world);
  if (!try_to_build_scene(stage)) {  // A joint may hold a body that was dropped.
    stage.scene_joints.clear();
    try_to_build_scene(stage);
  }
  skip_ahead(opening.next_body(), stage.bodies, stage.world);
  skip_ahead(opening.next_joint(), stage.joints, stage.world);
  stage.players.skip_to(PlayerId{std::max(opening.next_player(), 1U)});
  stage.tick = std::min(opening.tick(), checkpoint.tick());
  Transaction transaction;
  stage.values.set({}, checkpoint.state(), transaction);
  transaction.commit();
}

}  // namespace tickwire
