#include "stream/mirror.hpp"

#include <string>
#include <utility>

namespace tickwire {

void Mirror::apply(const Snapshot& snapshot) {
  tick_ = snapshot.tick;
  for (const pb::Event& event : snapshot.events) game_.apply(event);
  game_.remove(snapshot.removed);
  for (const BodyId id : snapshot.removed) {
    if (const auto gone = bodies_.extract(id)) definitions_.erase(gone.mapped().revision);
  }
  for (const auto& definition : snapshot.defined) define(*definition);
  auto next = bodies_.begin();  // Both are sorted, so in a busy world this is usually the one.
  for (const BodyState& state : snapshot.states) {
    next = bodies_.try_emplace(next, state.id);
    (next++)->second.state = state;
  }
}

void Mirror::define(const pb::Body& definition) {
  Body& body = bodies_[BodyId{definition.id()}];
  definitions_.erase(body.revision);
  body.revision = ++revision_;
  std::string bytes;
  append_server_message(bytes, pb::ServerMessage::kBodyFieldNumber, definition);
  definitions_.emplace(revision_, share(std::move(bytes)));
}

std::vector<BodyState> Mirror::states() const {
  std::vector<BodyState> states;
  states.reserve(bodies_.size());
  for (const auto& [id, body] : bodies_) states.push_back(body.state);
  return states;
}

}  // namespace tickwire
