#include <random>

#include "tests/room/playing.hpp"

namespace tickwire::test {
namespace {

TEST(Batch, LaterCommandsSeeWhatEarlierOnesDid) {
  Playing game(in_space(""));
  const pb::Result result = game.must(batch({
      R"({"spawn":{"name":"a","motion":"static",)" + kBall + "}}",
      R"({"set":{"name":"a","motion":"dynamic","mass":2}})",
      R"({"teleport":{"name":"a","position":[5,0,0]}})",
      R"({"impulse":{"id":1,"impulse":[0,4,0]}})",
      R"({"ray":{"from":[0,0,0],"to":[9,0,0]}})",
      R"({"get":{"name":"a"}})",
      R"({"remove":{"name":"a"}})",
      R"({"spawn":{"name":"a",)" + kCube + "}}",
  }));
  ASSERT_EQ(result.results_size(), 8);
  EXPECT_EQ(to_json(result.results(4).hit().body()), R"({"id":1,"name":"a"})");
  EXPECT_THAT(to_vec3(result.results(5).body().velocity()), IsNear(Vec3(0, 2, 0), 1e-5));
  EXPECT_EQ(to_json(result.results(7)), R"({"tick":1,"id":2})");
}

TEST(Batch, IsRefusedWholeWhenAnEarlierCommandSpoilsALaterOne) {
  Playing game(in_space(R"({"name":"a",)" + kBall + "}"));
  EXPECT_EQ(to_json(game.send(batch({R"({"spawn":{"name":"b",)" + kCube + "}}",
                                     R"({"remove":{"id":1}})", R"({"remove":{"id":1}})"}))),
            R"({"tick":1,"error":"batch.commands[2]: remove 1: id: body 1 has been removed"})");
  EXPECT_EQ(game.body("a").id(), 1);
  EXPECT_EQ(game.must(R"({"spawn":{"name":"b",)" + kCube + "}}").id(), 2);
  EXPECT_THAT(game.refusal(batch({batch({})})), HasSubstr("cannot hold a batch"));
}

/// Commands over a few names, so that they often depend on each other or clash.
std::string random_command(std::mt19937& random, std::uint32_t newest_player) {
  const auto digit = [&] { return std::to_string(random() % 4); };
  const std::string name = R"({"name":")" + digit() + '"';
  const std::string place = R"(,"position":[)" + digit() + ",2," + digit() + "]";
  const std::string player = R"({"player":)" + std::to_string(newest_player + 1 - random() % 4);
  const std::vector<std::string> commands{
      R"("spawn":)" + name + place + "," + kCube,
      R"("spawn":)" + name + place + R"(,"reportContacts":true,)" + kBall,
      R"("remove":)" + name,
      R"("set":)" + name + R"(,"motion":)" + digit(),
      R"("impulse":)" + name + R"(,"impulse":[1,3,0])",
      R"("teleport":)" + name + place,
      R"("moveTo":)" + name + place + R"(,"seconds":0.5)",
      R"("addJoint":)" + name + R"(,"type":"ball","a":{"name":")" + digit() + R"("})",
      R"("setJoint":)" + name + R"(,"breakForce":5)",
      R"("removeJoint":)" + name,
      R"("set":)" + name + R"(,"character":{})",
      R"("set":)" + name + R"(,"ball":{})",
      R"("steer":)" + name + R"(,"move":[1,0])",
      R"("join":)" + name,
      R"("leave":)" + player,
      R"("respawn":)" + player + R"(,"avatar":)" + name + "}",
      R"("input":)" + player + R"(,"move":[0,1],"buttons":)" + digit(),
      R"("setPlayer":)" + player + R"(,"away":)" + (random() % 2 == 0 ? "true" : "false"),
      R"("send":)" + player,
      R"("setState":)" + player + R"(,"values":{"k":)" + digit() + "}",
      R"("setState":{"body":)" + name + R"(},"values":{"k":null,"j":1})",
      R"("getState":{"body":)" + name + "}",
      random() % 8 == 0 ? R"("reset":{)" : R"("getPlayers":{)",
      random() % 4 == 0 ? R"("step":{)" : R"("resume":{)"};
  return "{" + commands[random() % commands.size()] + "}}";
}

std::string describe(const Snapshot& snapshot) {
  std::string text;
  for (const auto& body : snapshot.defined) text += to_json(*body);
  for (const BodyId id : snapshot.removed) text += " -" + std::to_string(static_cast<int>(id));
  for (const pb::Event& event : snapshot.events) text += to_json(event);
  for (const pb::Event& event : snapshot.private_events) text += to_json(event);
  return text;
}

TEST(Batch, ActsAsItsCommandsOneByOneOrAsIfItNeverCame) {
  std::mt19937 random(1);
  Playing batched(arena("", R"(,"seats":3)"));
  Playing single(arena("", R"(,"seats":3)"));
  int landed = 0;
  std::uint32_t newest_player = 2;
  for (int round = 0; round < 5000; ++round) {
    std::vector<std::string> commands(1 + random() % 4);
    for (std::string& command : commands) command = random_command(random, newest_player);
    const pb::Result result = batched.send(batch(commands));
    for (int i = 0; i < result.results_size(); ++i) {
      ASSERT_EQ(to_json(single.send(commands[i])), to_json(result.results(i)));
    }
    landed += result.results_size() > 1 ? 1 : 0;
    ASSERT_EQ(describe(batched.run()), describe(single.run())) << round;
    ASSERT_EQ(batched.room.hash(), single.room.hash()) << round;
    for (const PlayerStatus& status : batched.room.snapshot()->players) {
      newest_player = std::max(newest_player, static_cast<std::uint32_t>(status.id));
    }
  }
  EXPECT_GT(landed, 100);
}

}  // namespace
}  // namespace tickwire::test
