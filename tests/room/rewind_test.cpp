#include <random>

#include "tests/room/playing.hpp"

namespace tickwire::test {
namespace {

/// 10 cm across, crossing the line of fire at 5 m/s.
const std::string kTarget = R"({"name":"target","motion":"kinematic","velocity":[5,0,0],
  "position":[0,1,-20],"shape":{"sphere":{"radius":0.05}}})";

std::string shoot(Playing& game, double x, const std::string& when = "") {
  const std::string at = std::to_string(x);
  return game.must(R"({"ray":{"from":[)" + at + R"(,1,5],"to":[)" + at + ",1,-50]" + when + "}}")
      .hit()
      .body()
      .name();
}

std::string at_tick(double tick) { return R"(,"atTick":)" + std::to_string(tick); }

TEST(Rewind, AtA200MillisecondRoundTripAShotAtWhatWasDrawnHits) {
  struct Gun : Rules {
    void on_input(const pb::Input& input) override {
      if (input.pressed() != 0) fire(input.look(0));
    }
    std::function<void(float)> fire;
  };
  constexpr int kOneWay = 6;
  for (int phase = 0; phase < 20; ++phase) {
    Playing game(arena("," + kTarget));
    std::vector<std::string> hits;
    auto gun = std::make_unique<Gun>();
    gun->fire = [&](float x) { hits = {shoot(game, x, R"(,"seenBy":1)"), shoot(game, x)}; };
    game.room.set_rules(std::move(gun));
    game.join();
    game.run(100);
    const double drawn = 100 - kOneWay - 3 + phase / 20.0;  // It buffers about three ticks.
    const PlainInput shot{.buttons = 2, .look = {5 * drawn / 60, 0}, .view_tick = drawn};
    game.run(kOneWay);
    game.room.feed(PlayerId{1}, shot);
    game.run();
    EXPECT_THAT(hits, ElementsAre("target", "")) << phase;
  }
}

TEST(Rewind, IgnoresTheShooterAndTheTargetsPresentPlaceButNotWalls) {
  Playing game(arena("," + kTarget + R"(,{"name":"wall","motion":"static","position":[4,1,-9],)" +
                     kCube + "}"));
  game.join();
  game.run(60);
  EXPECT_EQ(game.must(R"({"ray":{"from":[0,1,5],"to":[0,1,-5]}})").hit().body().player(), 1);
  EXPECT_FALSE(game.must(R"({"ray":{"from":[0,1,5],"to":[0,1,-5],"seenBy":1}})").has_hit());
  EXPECT_EQ(shoot(game, 5, at_tick(50)), "");
  EXPECT_EQ(shoot(game, 4, at_tick(48)), "wall");
}

TEST(Rewind, RaysOfOneTickEachSeeTheirOwnMomentAndTheNewestShape) {
  Playing game(on_earth(kTarget));
  game.run(60);
  for (const double tick : {59.0, 36.5, 48.0, 31.0}) {
    EXPECT_EQ(shoot(game, 5 * tick / 60, at_tick(tick)), "target") << tick;
  }
  EXPECT_EQ(shoot(game, -1, at_tick(48)), "");
  game.must(R"({"set":{"name":"target","shape":{"sphere":{"radius":5.5}}}})");
  EXPECT_EQ(shoot(game, -1, at_tick(48)), "target");
}

TEST(Rewind, StopsAtTheCapAndAtThePresent) {
  Playing game(on_earth(kTarget, R"(,"maxRewind":0.2)"));
  game.run(120);
  EXPECT_EQ(shoot(game, 5, at_tick(60)), "");
  EXPECT_EQ(shoot(game, 9, at_tick(60)), "target");
  EXPECT_EQ(shoot(game, 10, at_tick(1e9)), "target");
  Playing never(on_earth(kTarget, R"(,"maxRewind":0)"));
  never.run(120);
  EXPECT_EQ(shoot(never, 10, at_tick(115)), "target");
}

TEST(Rewind, NeverPassesThroughATeleport) {
  Playing game(on_earth(kTarget));
  game.run(60);
  game.must(R"({"teleport":{"name":"target","position":[5.5,1,-20]}})");
  EXPECT_EQ(shoot(game, 4.5, at_tick(54)), "");
  EXPECT_EQ(shoot(game, 5.5, at_tick(54)), "target");
  game.run(12);
  for (const double tick : {54.0, 60.0, 60.5}) {
    for (double x = 4; x < 5.5; x += 0.05) EXPECT_EQ(shoot(game, x, at_tick(tick)), "") << x;
    EXPECT_EQ(shoot(game, 5.5 + 5.0 / 60, at_tick(tick)), "target");
  }
  EXPECT_EQ(shoot(game, 6, at_tick(66)), "target");
}

TEST(Rewind, TurnsBodiesBackToo) {
  Playing game(on_earth(R"({"name":"bar","motion":"kinematic","position":[0,1,-20],
    "angularVelocity":[0,0,6.2831853],"shape":{"box":{"size":[4,0.02,1]}}})"));
  game.run(45);
  EXPECT_EQ(shoot(game, 1.9, at_tick(30)), "bar");
  EXPECT_EQ(shoot(game, 1.9, at_tick(30.2)), "");
}

TEST(Rewind, FindsBodiesWhereTheyWereThroughSleepsPausesAndRemovals) {
  std::mt19937 random(1);
  Playing game(on_earth(kFloor));
  std::vector<std::map<std::uint32_t, Vec3>> past(1);
  int rested = 0;
  for (int tick = 1; tick <= 1500; ++tick) {
    const std::string lane = std::to_string(random() % 6 * 2);
    const std::string name = R"({"name":")" + lane + '"';
    game.send(R"({"spawn":)" + name + R"(,"position":[0,0.5,)" + lane + "]," + kCube + "}}");
    if (random() % 20 == 0) game.send(R"({"setVelocity":)" + name + R"(,"velocity":[2,0,0]}})");
    if (random() % 200 == 0) game.send(R"({"remove":)" + name + "}}");
    if (random() % 20 == 0) game.send(random() % 4 == 0 ? R"({"pause":{}})" : R"({"resume":{}})");
    game.run();
    past.emplace_back();
    const int then = std::max(1, tick - static_cast<int>(random() % 31));
    for (const BodyView& body : game.room.bodies()) {
      const std::uint32_t id = body.definition->id();
      past.back()[id] = body.state.position;
      if (id == 1 || !past[then].contains(id)) continue;
      rested += body.state.asleep ? 1 : 0;
      const std::string row = ",0.5," + std::to_string(past[then][id].z) + "]";
      const pb::Hit hit =
          game.must(R"({"ray":{"from":[-9)" + row + R"(,"to":[49)" + row + at_tick(then) + "}}")
              .hit();
      ASSERT_NEAR(to_vec3(hit.point()).x, past[then][id].x - 0.5, 2e-3) << tick;
    }
  }
  EXPECT_GT(rested, 1000);
}

}  // namespace
}  // namespace tickwire::test
