#pragma once

#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "physics/world.hpp"
#include "room/roster.hpp"
#include "scene/prefabs.hpp"

namespace tickwire {

struct BodyEntry {
  std::shared_ptr<const pb::Body> definition;  // As snapshots carry it.
  physics::Shape shape;
  physics::Properties properties;
};

struct JointEntry {
  std::shared_ptr<const pb::Joint> definition;  // `a` and `b` hold their ids.
};

/// What commands act on: the physics world, and what the room knows of the things in it.
struct Stage {
  Stage(const pb::Scene& scene, int tick_rate);

  /// These keep the rosters in step with each other. The caller tells the world.
  void enrol_joint(JointEntry joint, Transaction& transaction);
  void forget_joint(JointId id, Transaction& transaction);
  void forget_body(BodyId id, Transaction& transaction);

  physics::WorldDef settings;
  Prefabs prefabs;
  physics::World world;
  Roster<BodyId, BodyEntry> bodies{"body"};
  Roster<JointId, JointEntry> joints{"joint"};
  std::set<std::pair<BodyId, JointId>> attachments;

  // Since the last snapshot, in any order and with repeats.
  std::vector<BodyId> defined;
  std::vector<BodyId> removed;
};

}  // namespace tickwire
