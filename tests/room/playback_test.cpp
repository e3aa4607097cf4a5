#include "tests/room/playing.hpp"

namespace tickwire::test {
namespace {

const std::string kFalling = R"({"name":"ball",)" + kBall + "}";

TEST(Pause, StopsTheWorldButNotTheTicksOrTheCommands) {
  Playing game(on_earth(kFalling));
  game.run(10);
  const std::uint64_t hash = game.room.hash();
  game.must(R"({"pause":{}})");
  game.must(R"({"pause":{}})");
  EXPECT_THAT(game.run(20).states, IsEmpty());
  EXPECT_EQ(game.room.tick(), 30);
  EXPECT_EQ(game.room.hash(), hash);
  game.must(R"({"teleport":{"name":"ball","position":[1,2,3]}})");
  EXPECT_EQ(game.run().states.at(0).position, Vec3(1, 2, 3));
  game.must(R"({"resume":{}})");
  game.run();
  EXPECT_NEAR(game.velocity("ball").y, -9.81 * 11 / 60, 1e-4);
  EXPECT_THAT(as_json(game.events), ElementsAre(R"({"paused":true})", R"({"paused":false})"));
}

TEST(Step, TakesExactlyItsTicksAndGivesWhatAnUnbrokenRunDoes) {
  Playing stepped(on_earth(kFalling));
  stepped.must(R"({"step":{}})");
  stepped.run(5);
  stepped.must(R"({"step":{"ticks":3}})");
  stepped.must(R"({"step":{}})");
  stepped.run(20);
  Playing unbroken(on_earth(kFalling));
  unbroken.run(5);
  EXPECT_EQ(stepped.room.hash(), unbroken.room.hash());
}

TEST(Reset, BringsTheSceneBackUnderNewIdsAndKeepsThePlayers) {
  Playing game(arena(R"(,{"name":"bob","position":[-5,4,0],)" + kBall + R"(},
      {"name":"zone","motion":"static","trigger":true,"position":[0,1,0],)" +
                         kCube + "}",
                     R"(,"joints":[{"name":"pin","type":"ball","a":{"id":2},"anchor":[-7,4,0]}])"));
  game.run(30);
  const Vec3 swung = game.position("bob");
  game.join();
  game.must(R"({"setState":{"player":1,"values":{"score":3}}})");
  game.must(R"({"spawn":{"name":"litter","position":[20,1,0],)" + kCube + "}}");
  game.run(10);

  game.must(R"({"reset":{}})");
  const Snapshot& snapshot = game.run();
  EXPECT_EQ(snapshot.tick, 41);
  EXPECT_EQ(snapshot.removed.size(), 5);
  EXPECT_THAT(as_json(snapshot.events),
              ElementsAre(R"({"reset":{}})", R"({"playerChanged":{"id":1,"seat":1,"avatar":9}})",
                          HasSubstr("triggerEnter")));
  game.run(29);
  EXPECT_EQ(game.body("bob").id(), 7);
  EXPECT_THAT(game.position("bob"), IsNear(swung, 1e-4));
  EXPECT_EQ(game.must(R"({"getPlayer":{"player":1}})").state().fields_size(), 0);
  EXPECT_THAT(game.refusal(R"({"get":{"name":"litter"}})"), HasSubstr("no body is called"));
}

}  // namespace
}  // namespace tickwire::test
