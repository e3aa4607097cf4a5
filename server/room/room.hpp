#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "physics/definitions.hpp"
#include "proto/command.pb.h"
#include "proto/snapshot.hpp"

namespace tickwire {

/// A body as it is now. It lasts until the room next changes.
struct BodyView {
  const pb::Body* definition;
  const physics::Shape* shape;
  BodyState state;
};

/// One world and its tick: commands, step, events, snapshot. It has no sockets and no clock.
class Room {
 public:
  /// Throws InputError, which names the file, the body and the field, if the scene is bad.
  Room(const pb::Scene& scene, int tick_rate);
  ~Room();

  /// Takes effect at once, and shows in the next snapshot. A bad command changes nothing.
  pb::Result apply(const pb::Command& command);
  std::shared_ptr<const Snapshot> step();

  /// Of the latest tick. Before the first step that is tick 0, which defines every body.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  [[nodiscard]] Tick tick() const;
  [[nodiscard]] std::uint64_t hash() const;

  /// Every body, by id.
  [[nodiscard]] std::vector<BodyView> bodies() const;
  /// The pairs that would collide and lie inside each other by more than `depth`.
  [[nodiscard]] std::vector<physics::Penetration> penetrations(float depth) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire
