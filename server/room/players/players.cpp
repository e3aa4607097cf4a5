#include "room/players/players.hpp"

#include <algorithm>
#include <limits>
#include <memory>

#include <fmt/core.h>

#include "common/text/input_error.hpp"
#include "scene/limits.hpp"

namespace tickwire {

PlayerEntry& Players::find(std::uint32_t id, std::string_view field) {
  if (const auto found = entries_.find(PlayerId{id}); found != entries_.end()) return found->second;
  if (id == 0) throw InputError(field, "is missing");
  throw InputError(field,
                   fmt::format("player {} {}", id, id < next_id_ ? "has left" : "does not exist"));
}

PlayerEntry& Players::add(const std::string& name, Transaction& transaction) {
  if (entries_.size() >= seats_) {
    throw InputError(fmt::format("the room is full: it seats {}", seats_));
  }
  if (next_id_ == std::numeric_limits<std::uint32_t>::max()) {
    throw InputError("every player id has been used");
  }
  const std::uint32_t seat = vacated_.empty() ? static_cast<std::uint32_t>(entries_.size() + 1)
                                              : vacated_.extract(vacated_.begin()).value();
  const PlayerId id{next_id_};
  PlayerEntry& entry =
      entries_.emplace(id, PlayerEntry{.queue = InputQueue(tick_rate_)}).first->second;
  entry.player.set_id(next_id_++);
  entry.player.set_name(name);
  entry.player.set_seat(seat);
  transaction.on_abort([this, id, seat] {
    entries_.erase(id);
    vacated_.insert(seat);
    --next_id_;
  });
  return entry;
}

PlayerEntry& Players::restore(const pb::Player& player) {
  const PlayerId id{player.id()};
  if (player.id() == 0 || player.id() >= next_id_ || entries_.contains(id)) {
    throw InputError("id", "is not free");
  }
  while (entries_.size() + vacated_.size() < std::min<std::size_t>(player.seat(), limits::kSeats)) {
    vacated_.insert(static_cast<std::uint32_t>(entries_.size() + vacated_.size() + 1));
  }
  if (vacated_.erase(player.seat()) == 0) throw InputError("seat", "is not free");
  return entries_.emplace(id, PlayerEntry{.player = player, .queue = InputQueue(tick_rate_)})
      .first->second;
}

void Players::remove(PlayerId id, Transaction& transaction) {
  const auto node = std::make_shared<decltype(entries_)::node_type>(entries_.extract(id));
  const std::uint32_t seat = node->mapped().player.seat();
  vacated_.insert(seat);
  transaction.on_abort([this, node, seat] {
    vacated_.erase(seat);
    entries_.insert(std::move(*node));
  });
}

}  // namespace tickwire
