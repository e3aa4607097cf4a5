#include "tests/rules/scripted.hpp"

namespace tickwire::test {
namespace {

std::string chat(int player, const std::string& type) {
  return R"({"playerMessage":{"player":)" + std::to_string(player) + R"(,"type":")" + type +
         R"("}})";
}

/// A message's type says how many rounds its hook loops for.
const std::string kCostlyMessages = R"(
  function on_message(player, rounds)
    for _ = 1, tonumber(rounds) do end
    print(player.name, rounds, world.tick())
  end
)";

TEST(Waiting, EveryJoinOfACrowdFinishesInOrder) {
  Scripted game(R"(
    local finished, padding = 0, ("x"):rep(60)
    function on_join(player)
      for _, peer in ipairs(world.getPlayers()) do
        world.send{player = peer, type = "hello", data = padding}
      end
      finished = finished + 1
      assert(finished == player.id)
      if finished == 200 then print("all") end
    end)",
                on_earth(kFloor));
  game.must(batch(std::vector<std::string>(200, R"({"join":{}})")));
  game.run(10);
  EXPECT_THAT(game.errors, IsEmpty());
  EXPECT_THAT(game.printed, ElementsAre("all"));
}

TEST(Waiting, ATriggerHearsOfEveryBody) {
  Scripted game(R"(
    for i = 0, 2999 do
      world.spawn{shape = {sphere = {radius = 0.1}}, position = {i % 60, 0, i // 60}}
    end
    function on_trigger(_, body) for _ = 1, 2000 do end world.remove(body) end)",
                in_space(R"({"motion":"static","trigger":true,
                             "shape":{"box":{"size":[200,1,200]}}})"));
  game.run(2);
  EXPECT_GT(game.room.bodies().size(), 1);
  game.run(3);
  EXPECT_EQ(game.room.bodies().size(), 1);
  EXPECT_THAT(game.errors, IsEmpty());
}

TEST(Waiting, OnlyACallThatOverrunsByItselfIsStopped) {
  Scripted game(kCostlyMessages);
  game.must(R"({"join":{"name":"Ada"}})");
  game.must(R"({"join":{"name":"Bob"}})");
  for (int i = 0; i < 5; ++i) game.must(chat(1, "1e15"));
  for (int i = 0; i < 2; ++i) game.must(chat(2, "1.9e6"));
  game.run(5);
  EXPECT_THAT(game.printed, ElementsAre(StartsWith("Bob"), StartsWith("Bob")));
  EXPECT_EQ(game.error_count, 5);
}

TEST(Waiting, ACallKeepsItsPlaceAndItsPlayerWhileTicksGoOn) {
  Scripted game(kCostlyMessages + R"(
    function on_leave(player) print("leave", player.name) end
    function on_tick(tick) print("tick", tick) end)");
  game.must(R"({"join":{"name":"Ada"}})");
  for (const char* rounds : {"1.5e6", "1.6e6", "1"}) game.must(chat(1, rounds));
  game.must(R"({"leave":{"player":1}})");
  game.run(2);
  EXPECT_THAT(game.printed, ElementsAre("Ada\t1.5e6\t1", "Ada\t1.6e6\t1", "tick\t1", "Ada\t1\t2",
                                        "leave\tAda", "tick\t2"));
}

TEST(Waiting, ASteadyLoadAboveTheShareDoesNotFallBehind) {
  Scripted game(kCostlyMessages);
  game.join();
  for (int tick = 0; tick < 12; ++tick) {
    for (int i = 0; i < 10; ++i) game.must(chat(1, "3e5"));
    game.run();
  }
  EXPECT_GE(game.printed.size(), 110);
}

TEST(Waiting, CallsThatSendMuchWaitRatherThanFail) {
  Scripted game(R"(
    local sent = 0
    local function shout()
      for _ = 1, 10 do world.send{type = "x", data = ("x"):rep(6e4)} end
      sent = sent + 1
    end
    on_join = shout
    for _ = 1, 6 do after(1, shout) end
    after(9, function() print(sent) end))");
  for (int i = 0; i < 6; ++i) game.join();
  game.run(12);
  EXPECT_THAT(game.errors, IsEmpty());
  EXPECT_THAT(game.printed, ElementsAre("12"));
}

TEST(Waiting, ATimerHasAWholeAllowanceWhateverRanBeforeIt) {
  Scripted game(R"(
    every(1, function() while true do end end)
    after(6, function() for _ = 1, 9e5 do end end)
    after(6, function() for _ = 1, 1.9e6 do end print("done") end))");
  game.run(10);
  EXPECT_THAT(game.printed, ElementsAre("done"));
}

TEST(Waiting, ADrainAndAResetDoNotWait) {
  Scripted game(kCostlyMessages + "function on_start() print('start') end");
  game.join();
  for (int i = 0; i < 4; ++i) game.must(chat(1, "1.5e6"));
  EXPECT_EQ(game.printed.size(), 3);
  game.room.drain_hooks();
  EXPECT_EQ(game.printed.size(), 5);
  game.must(R"({"reset":{}})");
  EXPECT_EQ(game.printed.back(), "start");
}

}  // namespace
}  // namespace tickwire::test
