#include "tests/system/history.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "proto/json/json.hpp"
#include "proto/packed/packed.hpp"
#include "proto/wire/checksum.hpp"
#include "tests/system/commands.hpp"

namespace tickwire::test {
namespace {

template <class Id>
std::uint32_t number(Id id) {
  return static_cast<std::uint32_t>(id);
}

std::string text_of(const BodyState& state) {
  const Vec3 at = state.position;
  return fmt::format("body {} at {} {} {}, turned {}, {} teleports, {}", number(state.id), at.x,
                     at.y, at.z, state.rotation.w, state.teleports,
                     state.asleep ? "asleep" : "awake");
}

bool is_encoding_of(const BodyState& held, const BodyState& real, pb::Encoding encoding) {
  const std::uint64_t sum = checksum(held);
  if (encoding == pb::PLAIN) return sum == checksum(real);
  return sum == checksum(as_packed(real)) || sum == checksum(as_packed(real, kJunctionCoarseness));
}

template <class Values>
std::map<std::string, double> numbers_of(const Values& values) {
  std::map<std::string, double> numbers;
  for (const auto& [key, value] : values) numbers[key] = value.number_value();
  return numbers;
}

void expect_same_values(const GameState::Values& held, Room& room, const std::string& owner) {
  const pb::Result real = room.apply(command_of(R"({"getState": {)" + owner + "}}"));
  EXPECT_EQ(numbers_of(held), numbers_of(real.state().fields())) << owner;
}

}  // namespace

void History::add(const Room& room, const Snapshot& snapshot) {
  auto& states = bodies[snapshot.tick];
  for (const BodyView& body : room.bodies()) states[body.state.id] = body.state;
  for (const pb::Event& event : snapshot.events) events.push_back({event, false});
  for (const pb::Event& event : snapshot.private_events) events.push_back({event, true});
}

History& Archive::open(pb::Scene& scene) {
  scene.mutable_bodies(0)->set_name(std::to_string(histories_.size()));
  return histories_.emplace_back();
}

const History* Archive::of(const client::Replica& world) const {
  if (world.bodies().empty()) return nullptr;
  return &histories_.at(std::stoul(world.bodies().begin()->second.name()));
}

bool is_local(const pb::Event& event) {
  return event.has_contact_begin() || event.has_contact_end() || event.has_trigger_enter() ||
         event.has_trigger_exit() || event.has_left_world() || event.state().has_body();
}

void expect_same_bodies(const client::Replica& world, pb::Encoding encoding, const Sight& sight,
                        const History& history) {
  if (world.to_tick() == 0) return;
  const std::map<BodyId, BodyState>& real = history.bodies.at(world.to_tick());
  for (const auto& [id, state] : real) {
    const client::Body* const held = world.find(id);
    if (held == nullptr && !sight.reaches(state.position)) continue;
    ASSERT_NE(held, nullptr) << "it lacks " << text_of(state);
    ASSERT_TRUE(is_encoding_of(held->state, state, encoding))
        << "it holds " << text_of(held->state) << ", and the room " << text_of(state);
  }
  for (const auto& [id, held] : world.bodies()) {
    ASSERT_TRUE(real.contains(id)) << "it still holds " << text_of(held.state);
  }
}

void expect_same_world(const client::Replica& world, Room& room) {
  for (const auto& [id, held] : world.bodies()) {
    pb::Ref name;
    name.set_id(number(id));
    const std::optional<BodyView> real = room.find(name);
    ASSERT_TRUE(real) << "it still holds " << text_of(held.state);
    EXPECT_EQ(to_json(*held.definition), to_json(*real->definition));
    const bool may_be_coarse = !real->state.asleep && world.to_tick() >= world.from_tick() + 4;
    const double most = may_be_coarse ? 0.008 : 0.001;
    EXPECT_LT(glm::distance(held.pose.position, real->state.position), most)
        << "it draws " << text_of(real->state) << " elsewhere";
    expect_same_values(world.game().values(id), room,
                       fmt::format(R"("body": {{"id": {}}})", number(id)));
  }
  for (const pb::Event& values : world.game().as_events()) {
    EXPECT_TRUE(!values.state().has_body() || world.find(BodyId{values.state().body().id()}))
        << "it still holds " << to_json(values);
  }

  pb::Result held;
  for (const auto& [id, player] : world.game().players()) {
    *held.add_players() = player;
    EXPECT_EQ(world.avatar_of(id), world.find(BodyId{player.avatar()}));
    expect_same_values(world.game().values(id), room, fmt::format(R"("player": {})", number(id)));
  }
  pb::Result real = room.apply(command_of(R"({"getPlayers": {}})"));
  real.clear_tick();
  EXPECT_EQ(to_json(held), to_json(real));
  expect_same_values(world.game().values(), room, "");
  EXPECT_TRUE(world.game().paused());
}

}  // namespace tickwire::test
