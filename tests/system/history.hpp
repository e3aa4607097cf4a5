#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "room/room.hpp"
#include "tickwire/replica.hpp"

namespace tickwire::test {

/// What really happened in one opening of a room. Bodies are read from the room itself, and not
/// from the snapshots that clients are served.
struct History {
  struct Happening {
    pb::Event event;
    bool is_private = false;
  };

  void add(const Room& room, const Snapshot& snapshot);

  std::map<Tick, std::map<BodyId, BodyState>> bodies;
  std::vector<Happening> events;
};

/// The history of every room. Each one's floor tells clients which opening they see.
class Archive {
 public:
  /// Marks the scene.
  History& open(pb::Scene& scene);
  /// Null while the replica is empty.
  [[nodiscard]] const History* of(const client::Replica& world) const;

 private:
  std::deque<History> histories_;
};

/// Whether a room with a view radius tells of it only those who are near.
bool is_local(const pb::Event& event);

/// What a client must hold of a room with a view radius.
struct Sight {
  std::optional<Vec3> from;  // Unless that is not known.
  float radius = 0;          // Zero for the whole world.

  [[nodiscard]] bool reaches(Vec3 position) const {
    return radius == 0 || (from && glm::distance(*from, position) < radius);
  }
};

/// These fail the test unless the replica holds what the room held at the replica's tick,
void expect_same_bodies(const client::Replica& world, pb::Encoding encoding, const Sight& sight,
                        const History& history);
/// and what a room holds now that has long stood still.
void expect_same_world(const client::Replica& world, Room& room);

}  // namespace tickwire::test
