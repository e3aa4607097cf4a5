#pragma once

#include <span>
#include <vector>

#include "proto/wire/snapshot.hpp"
#include "stream/connection/outbox.hpp"

namespace tickwire {

/// Every player's header for the newest tick, in one buffer, so that none costs an allocation.
class Headers {
 public:
  void encode(std::span<const PlayerStatus> players);
  /// Adds nothing for a player that is not there.
  void push(PlayerId player, Outbox& outbox) const;

 private:
  struct Entry {
    PlayerId player;
    Slice slice;
  };

  SharedBytes bytes_;
  std::vector<Entry> entries_;  // These are sorted by player.
  pb::Header header_;
};

}  // namespace tickwire
