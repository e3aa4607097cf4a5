#pragma once

#include <cstdint>
#include <memory>

#include "proto/command.pb.h"
#include "proto/snapshot.hpp"

namespace tickwire {

/// One world and its tick: commands, step, events, snapshot. It has no sockets and no clock.
class Room {
 public:
  /// Throws InputError, which names the body and the field, if the scene is bad.
  Room(const pb::Scene& scene, int tick_rate);
  ~Room();

  /// Takes effect at once, and shows in the next snapshot. A bad command changes nothing.
  pb::Result apply(const pb::Command& command);
  std::shared_ptr<const Snapshot> step();

  /// Of the latest tick. Before the first step that is tick 0, which defines every body.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  [[nodiscard]] Tick tick() const;
  [[nodiscard]] std::uint64_t hash() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tickwire
