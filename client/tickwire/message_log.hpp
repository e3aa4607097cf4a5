#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

#include "proto/wire.pb.h"

namespace tickwire::client {

/// Keeps the game's messages until the server has counted them, so that each reaches the rules
/// once and in order however often the link is lost.
class MessageLog {
 public:
  static constexpr std::size_t kMaxKept = 65'536;

  /// Returns false, and keeps nothing, if it is full.
  bool add(pb::GameMessage message);
  /// Returns the next one to send now, or null.
  const pb::GameMessage* next();

  void welcomed(const pb::Welcome& welcome);
  /// The server has taken so many from this seat in all.
  void confirm(std::uint64_t taken);
  void link_lost();

 private:
  void drop(std::size_t count);

  std::deque<pb::GameMessage> kept_;
  std::size_t sent_ = 0;     // So many of those have been handed to a link.
  std::uint64_t taken_ = 0;  // The server's count leaves out all of those.
  std::optional<std::pair<std::uint64_t, std::uint32_t>> seat_;  // It is an epoch and a player.
  bool held_ = false;  // Only the next welcome can tell which have arrived.
};

}  // namespace tickwire::client
