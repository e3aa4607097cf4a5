#include "tests/stream/viewer.hpp"

#include "proto/json/json.hpp"
#include "proto/wire/vectors.hpp"

namespace tickwire::test {

std::string hello(pb::Encoding encoding, pb::Role role, const std::string& token,
                  std::uint32_t version) {
  pb::ClientMessage message;
  message.mutable_hello()->set_version(version);
  message.mutable_hello()->set_role(role);
  message.mutable_hello()->set_encoding(encoding);
  message.mutable_hello()->set_token(token);
  return framed(message);
}

std::string say(const std::string& json) {
  pb::ClientMessage message;
  read_json(json, message);
  if (message.has_hello()) message.mutable_hello()->set_version(kProtocolVersion);
  return framed(message);
}

std::string ack(Tick tick) {
  pb::ClientMessage message;
  message.set_ack(tick);
  return framed(message);
}

std::string ping(std::uint64_t id) {
  pb::ClientMessage message;
  message.mutable_ping()->set_id(id);
  return framed(message);
}

std::string input(float move_x) {
  pb::ClientMessage message;
  message.mutable_input()->add_move(move_x);
  message.mutable_input()->add_move(0);
  return framed(message);
}

std::string spawn_request(std::uint32_t id, const std::string& name) {
  pb::ClientMessage message;
  message.mutable_request()->set_id(id);
  message.mutable_request()->mutable_command()->mutable_spawn()->set_name(name);
  return framed(message);
}

void Viewer::receive(std::string_view bytes) {
  bytes_received += bytes.size();
  while (const auto next = reader_.next(bytes)) {
    pb::ServerMessage message;
    ASSERT_TRUE(message.ParseFromString(std::string(*next)));
    handle(message);
  }
}

void Viewer::handle(const pb::ServerMessage& message) {
  ASSERT_FALSE(close) << "a message followed the close";
  if (message.has_close()) {
    close = message.close();
    return;
  }
  ASSERT_NE(message.has_welcome(), welcome.has_value()) << "one welcome must come first";
  if (message.has_welcome()) welcome = message.welcome();
  if (message.has_frame()) on_frame(message.frame());
  if (message.has_body()) names[BodyId{message.body().id()}] = message.body().name();
  if (message.has_pong()) pongs.push_back((last_pong = message.pong()).id());
  if (message.has_reply()) replies.push_back(message.reply());
  if (message.has_rooms()) rooms = message.rooms();
  if (message.has_header()) header = message.header();
  if (message.has_event() && !message.event().has_left_world()) {
    game.apply(game_events.emplace_back(message.event()));
  } else if (message.has_event()) {
    const std::uint32_t number = message.event().left_world().id();
    EXPECT_TRUE(last_event == 0 || number == last_event + 1) << number << " after " << last_event;
    EXPECT_GT(message.event().tick(), tick) << "an event followed its frame";
    last_event = number;
  }
}

void Viewer::on_frame(const pb::Frame& frame) {
  ASSERT_TRUE(tick || frame.keyframe());
  const Tick next = frame.keyframe() || frame.tick() != 0 ? frame.tick() : tick.value_or(0) + 1;
  EXPECT_GT(next, tick);
  if (tick) spacing = next - *tick;
  tick = next;
  ++frames;
  keyframes += frame.keyframe();

  if (frame.junction()) decoder_.forget_motion();
  const PackedBlock block = read_bodies(frame);
  coarse_ = block.coarseness > 0;
  if (frame.keyframe()) bodies.clear();
  for (const BodyId id : block.removed) {
    EXPECT_EQ(bodies.erase(id), 1);
    names.erase(id);
  }
  for (const BodyState& state : block.states) {
    EXPECT_TRUE(names.contains(state.id)) << "a state came without a definition";
    bodies[state.id] = state;
  }
  if (frame.keyframe()) {
    std::erase_if(names, [&](const auto& entry) { return !bodies.contains(entry.first); });
  }
}

PackedBlock Viewer::read_bodies(const pb::Frame& frame) {
  if (welcome && welcome->encoding() == pb::PACKED) return decoder_.decode(frame.packed());
  PackedBlock block;
  for (const std::uint32_t id : frame.removed()) block.removed.push_back(BodyId{id});
  for (const pb::State& state : frame.states()) {
    block.states.push_back({.id = BodyId{state.id()},
                            .position = to_vec3(state.position()),
                            .teleports = state.teleports(),
                            .asleep = state.asleep()});
  }
  return block;
}

testing::AssertionResult Viewer::shows(const FakeWorld& world) const {
  if (tick != world.tick()) {
    return testing::AssertionFailure() << "on tick " << tick.value_or(0) << " of " << world.tick();
  }
  if (names != world.names() || bodies.size() != world.bodies().size()) {
    return testing::AssertionFailure() << "the bodies differ on tick " << world.tick();
  }
  for (const auto& [id, truth] : world.bodies()) {
    const BodyState& seen = bodies.at(id);
    const float most = coarse_ && !truth.asleep ? 0.008F : 0.001F;
    if (glm::distance(seen.position, truth.position) > most || seen.asleep != truth.asleep ||
        seen.teleports != truth.teleports) {
      return testing::AssertionFailure() << "body " << static_cast<int>(id) << " differs";
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace tickwire::test
