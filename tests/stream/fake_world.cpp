#include "tests/stream/fake_world.hpp"

namespace tickwire::test {

FakeWorld::FakeWorld(int bodies) {
  for (int i = 0; i < bodies; ++i) spawn();
  first_ = capture();
}

BodyId FakeWorld::spawn(const std::string& name) {
  const BodyId id{++last_id_};
  bodies_[id] = {.id = id, .position = {0, last_id_ % 100, 0}, .velocity = {1, 0, 0}};
  rename(id, name);
  return id;
}

void FakeWorld::rename(BodyId id, const std::string& name) {
  names_[id] = name;
  defined_.insert(id);
}

void FakeWorld::remove(BodyId id) {
  bodies_.erase(id);
  names_.erase(id);
  defined_.erase(id);
  if (id <= last_captured_id_) removed_.insert(id);
}

void FakeWorld::sleep(BodyId id) {
  BodyState& body = bodies_.at(id);
  body.position.y += 0.01F;  // So that a client that misses this tick ends on a wrong pose.
  body.velocity = Vec3{0};
  body.asleep = true;
  changed_.insert(id);
}

void FakeWorld::teleport(BodyId id) {
  bodies_.at(id).position.z += 5;
  ++bodies_.at(id).teleports;
  changed_.insert(id);
}

void FakeWorld::emit(int events, std::size_t padding) {
  for (int i = 0; i < events; ++i) {
    pb::Event& event = events_.emplace_back();
    event.set_tick(tick_ + 1);
    event.mutable_left_world()->set_id(++event_count_);
    event.mutable_left_world()->set_name(std::string(padding, 'x'));
  }
}

pb::Result FakeWorld::apply(const pb::Command& command) {
  pb::Result result;
  result.set_tick(tick_ + 1);
  if (command.has_spawn()) {
    result.set_id(static_cast<std::uint32_t>(spawn(command.spawn().name())));
  } else if (command.has_join()) {
    result.set_id(++last_player_);
  } else {
    result.set_error("not a spawn");
  }
  return result;
}

std::shared_ptr<const Snapshot> FakeWorld::step() {
  ++tick_;
  for (auto& [id, body] : bodies_) body.position += body.velocity / 60.0F;
  return capture();
}

std::shared_ptr<const Snapshot> FakeWorld::capture() {
  auto snapshot = std::make_shared<Snapshot>();
  snapshot->tick = tick_;
  snapshot->removed.assign(removed_.begin(), removed_.end());
  snapshot->events.swap(events_);
  for (const BodyId id : defined_) {
    auto body = std::make_shared<pb::Body>();
    body->set_id(static_cast<std::uint32_t>(id));
    body->set_name(names_.at(id));
    snapshot->defined.push_back(body);
  }
  for (const auto& [id, body] : bodies_) {
    if (!body.asleep || changed_.contains(id) || defined_.contains(id)) {
      snapshot->states.push_back(body);
    }
  }
  last_captured_id_ = BodyId{last_id_};
  defined_ = changed_ = removed_ = {};
  return snapshot;
}

}  // namespace tickwire::test
