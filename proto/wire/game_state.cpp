#include "proto/wire/game_state.hpp"

namespace tickwire {
namespace {

template <class Id>
const GameState::Values& values_of(const std::map<Id, GameState::Values>& owners, Id id) {
  static const GameState::Values none;
  const auto found = owners.find(id);
  return found == owners.end() ? none : found->second;
}

}  // namespace

void GameState::apply(const pb::Event& event) {
  switch (event.kind_case()) {
    case pb::Event::kJoined:
      players_[PlayerId{event.joined().id()}] = event.joined();
      break;
    case pb::Event::kPlayerChanged:
      players_[PlayerId{event.player_changed().id()}] = event.player_changed();
      break;
    case pb::Event::kLeft:
      players_.erase(PlayerId{event.left().player().id()});
      player_values_.erase(PlayerId{event.left().player().id()});
      break;
    case pb::Event::kState:
      if (event.whole()) body_values_.erase(BodyId{event.state().body().id()});
      change(event.state());
      break;
    case pb::Event::kPaused:
      paused_ = event.paused();
      break;
    case pb::Event::kReset:
      room_values_.clear();
      player_values_.clear();
      body_values_.clear();
      break;
    default:
      break;
  }
}

void GameState::change(const pb::Values& changes) {
  Values& values = changes.player() != 0 ? player_values_[PlayerId{changes.player()}]
                   : changes.has_body()  ? body_values_[BodyId{changes.body().id()}]
                                         : room_values_;
  for (const auto& [key, value] : changes.values().fields()) {
    if (value.has_null_value()) {
      values.erase(key);
    } else {
      values[key] = value;
    }
  }
}

void GameState::remove(std::span<const BodyId> bodies) {
  for (const BodyId id : bodies) body_values_.erase(id);
}

std::vector<pb::Event> GameState::as_events() const {
  std::vector<pb::Event> events;
  const auto add = [&](const Values& values) -> pb::Values& {
    pb::Values& state = *events.emplace_back().mutable_state();
    state.mutable_values()->mutable_fields()->insert(values.begin(), values.end());
    return state;
  };
  if (paused_) events.emplace_back().set_paused(true);
  for (const auto& [id, player] : players_) *events.emplace_back().mutable_joined() = player;
  if (!room_values_.empty()) add(room_values_);
  for (const auto& [id, values] : player_values_) {
    if (!values.empty()) add(values).set_player(static_cast<std::uint32_t>(id));
  }
  for (const auto& [id, values] : body_values_) {
    if (!values.empty()) add(values).mutable_body()->set_id(static_cast<std::uint32_t>(id));
  }
  return events;
}

const GameState::Values& GameState::values(PlayerId player) const {
  return values_of(player_values_, player);
}

const GameState::Values& GameState::values(BodyId body) const {
  return values_of(body_values_, body);
}

}  // namespace tickwire
