#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "proto/event.pb.h"
#include "room/commands/transaction.hpp"

namespace tickwire {

/// The game's events since the last snapshot.
struct News {
  enum class Audience : std::uint8_t { kEveryone, kPrivate };

  /// Takes effect on commit. Throws InputError if the tick's messages would be over their limit.
  void post(pb::Event event, Audience audience, Transaction& transaction);

  /// Those that change the game's state. They go first, so that a client has the new score by the
  /// time that it hears of the goal.
  std::vector<pb::Event> changes;
  std::vector<pb::Event> messages;
  std::vector<pb::Event> private_events;
  std::size_t message_bytes = 0;
};

}  // namespace tickwire
