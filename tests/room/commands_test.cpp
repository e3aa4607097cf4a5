#include <malloc.h>

#include "tests/room/playing.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const std::string kLoneBall = in_space(R"({"name":"ball","mass":2,)" + kBall + "}");
const std::string kSleepingCrate =
    on_earth(kFloor + R"(,{"name":"crate","position":[0,0.5,0],)" + kCube + "}");

TEST(Spawn, IsAnsweredWithItsIdAndTheTickThatShowsIt) {
  Playing game(kLoneBall);
  game.run(4);
  EXPECT_EQ(to_json(game.must(R"({"spawn":{"position":[5,0,0],)" + kCube + "}}")),
            R"({"tick":5,"id":2})");
  const Snapshot& next = game.run();
  EXPECT_EQ(next.tick, 5);
  ASSERT_EQ(next.defined.size(), 1);
  EXPECT_EQ(next.defined[0]->id(), 2);
  EXPECT_EQ(next.states.back().position, Vec3(5, 0, 0));
}

TEST(Remove, ShowsOnceAndLaterCommandsLearnWhy) {
  Playing game(kLoneBall);
  game.must(R"({"remove":{"name":"ball"}})");
  EXPECT_EQ(game.refusal(R"({"impulse":{"id":1,"impulse":[1,0,0]}})"),
            "impulse 1: id: body 1 has been removed");
  EXPECT_THAT(game.refusal(R"({"remove":{"id":2}})"), HasSubstr("body 2 does not exist"));
  EXPECT_THAT(game.refusal(R"({"get":{"name":"ball"}})"), HasSubstr("no body is called"));
  const Snapshot& next = game.run();
  EXPECT_THAT(next.removed, ElementsAre(BodyId{1}));
  EXPECT_THAT(next.states, IsEmpty());
  EXPECT_THAT(game.run().removed, IsEmpty());
}

TEST(Get, FillsInTheDefaults) {
  Playing game(in_space(R"({"name":"ball","friction":0,)" + kBall +
                        R"(},{"name":"bot","character":{},"position":[5,0,0]})"));
  const std::string ball = to_json(game.must(R"({"get":{"name":"ball"}})").body());
  EXPECT_THAT(ball, HasSubstr(R"("motion":"dynamic")"));
  EXPECT_THAT(ball, HasSubstr(R"("mass":1,"friction":0,"restitution":0,"rollingFriction":0.02)"));
  EXPECT_EQ(game.must(R"({"get":{"name":"bot"}})").body().mass(), 70);
}

TEST(Remove, ABodyThatNoSnapshotShowedLeavesNoTrace) {
  Playing game("{}");
  game.must(R"({"spawn":{)" + kCube + "}}");
  game.must(R"({"remove":{"id":1}})");
  const Snapshot& next = game.run();
  EXPECT_EQ(next.defined.size() + next.removed.size() + next.states.size(), 0);
}

TEST(Remove, ChurnNeverReusesAnIdAndLeaksNothing) {
  Playing game(on_earth(kFloor));
  auto spawn = parse<pb::Command>(R"({"spawn":{"position":[0,0.4,0],)" + kBall + "}}");
  auto join = parse<pb::Command>(R"({"addJoint":{"type":"ball","a":{}}})");
  pb::Command remove;
  std::size_t warmed_up = 0;
  for (std::uint32_t id = 2; id < 70'002; ++id) {
    if (id == 1000) warmed_up = mallinfo2().uordblks + mallinfo2().hblkhd;
    spawn.mutable_spawn()->set_name("a name too long to lie inline " + std::to_string(id));
    spawn.mutable_spawn()->mutable_shape()->mutable_sphere()->set_radius(
        0.4F + static_cast<float>(id) * 1e-6F);
    ASSERT_EQ(game.room.apply(spawn).id(), id);
    join.mutable_add_joint()->mutable_a()->set_id(id);
    ASSERT_EQ(game.room.apply(join).id(), id - 1);
    game.room.step();
    remove.mutable_remove()->set_id(id);
    ASSERT_EQ(game.room.apply(remove).error(), "");
  }
  EXPECT_LT(mallinfo2().uordblks + mallinfo2().hblkhd, warmed_up + 70'000);  // A byte each.
}

TEST(Impulse, ChangesMomentumAndAtAPointAlsoSpin) {
  Playing game(kLoneBall);
  game.must(R"({"impulse":{"name":"ball","impulse":[4,0,0],"point":[0,0.5,0]}})");
  const float inertia = 0.4F * 2 * 0.25F;
  EXPECT_THAT(game.velocity("ball"), IsNear(Vec3(2, 0, 0), 1e-4));
  EXPECT_THAT(game.spin("ball"), IsNear(Vec3(0, 0, -2 / inertia), 1e-3));
}

TEST(Force, LastsForItsSecondsOrOneTick) {
  Playing game(kLoneBall);
  game.must(R"({"force":{"name":"ball","force":[6,0,0],"torque":[0,1,0],"seconds":0.5}})");
  game.must(R"({"force":{"name":"ball","force":[0,120,0]}})");
  game.run(60);
  EXPECT_THAT(game.velocity("ball"), IsNear(Vec3(1.5, 1, 0), 1e-3));
  EXPECT_THAT(game.spin("ball"), IsNear(Vec3(0, 2.5, 0), 1e-2));
}

TEST(SetVelocity, KeepsWhatItLeavesOut) {
  Playing game(kLoneBall);
  game.must(R"({"setVelocity":{"id":1,"angularVelocity":[0,3,0]}})");
  game.must(R"({"setVelocity":{"id":1,"velocity":[1,0,0]}})");
  game.run(60);
  EXPECT_THAT(game.position("ball"), IsNear(Vec3(1, 0, 0), 1e-3));
  EXPECT_THAT(game.spin("ball"), IsNear(Vec3(0, 3, 0), 1e-3));
}

TEST(Teleport, IsCountedAndWakesASleeper) {
  Playing game(kSleepingCrate);
  EXPECT_THAT(game.run(180).states, IsEmpty());
  game.must(R"({"teleport":{"name":"crate","position":[3,9,0]}})");
  EXPECT_EQ(game.run(60).states.at(0).teleports, 1);
  EXPECT_THAT(game.position("crate"), IsNear(Vec3(3, 9 - 9.81 / 2, 0), 0.1));
}

TEST(MoveTo, DrivesAKinematicBodyOffItsPathAndStopsIt) {
  Playing game(on_earth(R"({"name":"lift","motion":"kinematic",)" + kCube +
                        R"(,"path":{"waypoints":[{"position":[9,0,0]}]}})"));
  game.must(R"({"moveTo":{"name":"lift","position":[0,2,0],"seconds":1}})");
  game.run(30);
  EXPECT_THAT(game.position("lift"), IsNear(Vec3(0, 1, 0), 1e-3));
  game.run(90);
  EXPECT_THAT(game.position("lift"), IsNear(Vec3(0, 2, 0), 1e-3));
  EXPECT_FALSE(game.body("lift").has_path());
}

TEST(Set, ChangesMotionAndShapeWhileRunning) {
  Playing game(kSleepingCrate);
  game.must(R"({"set":{"name":"crate","motion":"static","position":[0,3,0],)" + kTriangle + "}}");
  EXPECT_TRUE(game.run().defined.at(0)->shape().has_mesh());
  game.run(30);
  EXPECT_EQ(game.position("crate").y, 3);
  EXPECT_THAT(game.refusal(R"({"set":{"id":2,"motion":"dynamic"}})"), HasSubstr("no volume"));
  game.must(R"({"set":{"id":2,"motion":"dynamic","shape":{"sphere":{"radius":0.2}}}})");
  game.run(120);
  EXPECT_NEAR(game.position("crate").y, 0.2, 0.005);
}

TEST(Set, GivesAPathThatLastsUntilTheMotionChanges) {
  Playing game(kLoneBall);
  game.must(R"({"set":{"id":1,"motion":"kinematic","path":{"waypoints":[{"position":[1,0,0]},)"
            R"({"position":[1,9,0]}]}}})");
  game.run(30);
  game.must(R"({"set":{"id":1,"friction":1}})");
  game.run(90);
  EXPECT_THAT(game.position("ball"), IsNear(Vec3(1, 1, 0), 0.02));
  game.must(R"({"set":{"id":1,"motion":"dynamic","velocity":[0,0,1]}})");
  game.run(60);
  EXPECT_THAT(game.position("ball"), IsNear(Vec3(1, 1, 1), 0.02));
  EXPECT_FALSE(game.body("ball").has_path());
}

TEST(Set, NewDataAndVisibilityReachClientsWithoutWakingTheBody) {
  Playing game(kSleepingCrate);
  game.run(180);
  game.must(R"({"set":{"name":"crate","data":{"hp":3},"alwaysVisible":true}})");
  const Snapshot& next = game.run();
  EXPECT_TRUE(next.defined.at(0)->always_visible());
  EXPECT_EQ(to_json(next.defined.at(0)->data()), R"({"hp":3})");
  EXPECT_TRUE(next.states.at(0).asleep);
}

TEST(Joints, ToTheFloorWakeNothingElseThatRestsOnIt) {
  Playing game(on_earth(kFloor + R"(,{"position":[0,0.5,0],)" + kCube +
                        R"(},{"name":"tied","position":[9,0.5,0],)" + kCube + "}"));
  game.run(180);
  for (const char* command :
       {R"({"addJoint":{"type":"hinge","a":{"id":3},"b":{"id":1}}})",
        R"({"setJoint":{"id":1,"motor":{"speed":1}}})", R"({"removeJoint":{"id":1}})"}) {
    game.must(command);
    const Snapshot& next = game.run();
    ASSERT_EQ(next.states.size(), 1) << command;
    EXPECT_EQ(next.states[0].id, BodyId{3});
  }
}

TEST(BadCommand, NamesItsBodyAndFieldAndChangesNothing) {
  Playing game(kSleepingCrate);
  Playing untouched(kSleepingCrate);
  for (const auto& [command, error] : std::vector<std::pair<std::string, std::string>>{
           {"{}", "the command is empty"},
           {R"({"remove":{}})", R"(remove: needs a body's "id" or "name")"},
           {R"({"remove":{"id":1,"name":"crate"}})", R"("crate" is body 2, not 1)"},
           {R"({"remove":{"id":2},"tick":9})", "tick: is 9, but this is tick 1"},
           {R"({"spawn":{"name":"crate",)" + kCube + "}}", "already the name of body 2"},
           {R"({"impulse":{"name":"crate","impulse":[1e30,0,0]}})", R"("crate": impulse[0]: must)"},
           {R"({"impulse":{"id":1,"impulse":[1,0,0]}})", "only a dynamic body"},
           {R"({"force":{"id":2,"force":[1,0,0],"seconds":NaN}})", "force 2: seconds: must"},
           {R"({"setVelocity":{"id":1,"velocity":[1,0,0]}})", "a static body cannot move"},
           {R"({"setVelocity":{"id":2}})", R"(needs "velocity" or "angularVelocity")"},
           {R"({"teleport":{"id":2,"position":[0,5,0],"rotation":[0,0,0,0]}})", "rotation: must"},
           {R"({"moveTo":{"id":2,"position":[0,5,0]}})", "only a kinematic body"},
           {R"({"set":{"id":2,"mass":5,"position":[0,1e5,0]}})", "outside the world's bounds"},
           {R"({"ray":{"from":[0,0,0]}})", "ray: to: is missing"},
           {R"({"overlap":{)" + kTriangle + "}}", "which a query needs"}}) {
    EXPECT_THAT(game.refusal(command), HasSubstr(error));
  }
  EXPECT_THAT(game.run().defined, IsEmpty());
  untouched.run();
  EXPECT_EQ(game.room.hash(), untouched.room.hash());
  EXPECT_EQ(to_json(game.body("crate")), to_json(untouched.body("crate")));
}

TEST(Queries, HonourMasksIgnoredBodiesAndTriggers) {
  Playing game(on_earth(kFloor + R"(,{"name":"crate","layer":2,"position":[0,2,0],)" + kCube +
                        R"(},{"name":"zone","motion":"static","trigger":true,"position":[0,4,0],)" +
                        kCube + "}"));
  const auto down = [&](const std::string& kind, const std::string& fields) {
    return game.must(R"({")" + kind + R"(":{"from":[0,9,0],"to":[0,-1,0])" + fields + "}}").hit();
  };
  const pb::Hit hit = down("ray", "");
  EXPECT_EQ(to_json(hit.body()), R"({"id":2,"name":"crate"})");
  EXPECT_THAT(to_vec3(hit.point()), IsNear(Vec3(0, 2.5, 0), 1e-3));
  EXPECT_THAT(to_vec3(hit.normal()), IsNear(Vec3(0, 1, 0), 1e-3));
  EXPECT_NEAR(hit.distance(), 6.5, 1e-3);
  EXPECT_EQ(down("ray", R"(,"mask":1)").body().name(), "floor");
  EXPECT_EQ(down("ray", R"(,"ignore":{"name":"crate"})").body().name(), "floor");
  EXPECT_EQ(down("ray", R"(,"triggers":true)").body().name(), "zone");
  EXPECT_FALSE(down("ray", R"(,"mask":4)").has_body());
  EXPECT_NEAR(down("sweep", "," + kBall).distance(), 6, 2e-3);
  EXPECT_EQ(to_json(game.must(R"({"overlap":{"position":[0,1,0],)"
                              R"("shape":{"sphere":{"radius":1.2}}}})")),
            R"({"tick":1,"bodies":[{"id":1,"name":"floor"},{"id":2,"name":"crate"}]})");
}

const std::string kDoor =
    in_space(R"({"name":"door","position":[1,0,0],)" + kCube + "}",
             R"(,"joints":[{"name":"hinge","type":"hinge","a":{"name":"door"},"anchor":[0,0,0],)"
             R"("motor":{"speed":1}}])");

TEST(Joints, CanBeReadChangedAndRemoved) {
  Playing game(kDoor);
  const auto reading = [&] { return game.must(R"({"getJoint":{"name":"hinge"}})").joint(); };
  game.run(60);
  EXPECT_NEAR(reading().position(), 1, 0.03);
  EXPECT_NEAR(reading().speed(), 1, 0.03);
  game.must(R"({"setJoint":{"name":"hinge","motor":{"speed":2,"target":-0.5}}})");
  game.run(120);
  EXPECT_NEAR(reading().position(), -0.5, 0.01);
  EXPECT_THAT(game.position("door"), IsNear(Vec3(std::cos(0.5), 0, std::sin(0.5)), 0.02));
  game.must(R"({"removeJoint":{"id":1}})");
  EXPECT_THAT(game.refusal(R"({"getJoint":{"id":1}})"), HasSubstr("joint 1 has been removed"));
  EXPECT_THAT(game.run().events, IsEmpty());
}

TEST(Joints, EachTypeHoldsAWeight) {
  for (const std::string joint :
       {R"("fixed")", R"("ball","anchor":[0,1,0])", R"("hinge","axis":[1,0,0])",
        R"("slider","limits":{"min":0})", R"("distance","anchorB":[0,2,0])",
        R"("spring","anchorB":[0,2,0],"rest":1,"stiffness":19.62,"damping":9)"}) {
    Playing game(on_earth(R"({"name":"weight","mass":2,"canSleep":false,)" + kBall + "}"));
    game.must(R"({"addJoint":{"a":{"id":1},"type":)" + joint + "}}");
    game.run(120);
    EXPECT_THAT(game.position("weight"), IsNear(Vec3(0), 0.01)) << joint;
    EXPECT_NEAR(game.must(R"({"getJoint":{"id":1}})").joint().force(), 19.62, 0.5) << joint;
  }
}

TEST(Joints, RefuseWhatTheyCannotDo) {
  Playing game(kDoor);
  const auto refusal = [&](const std::string& fields) {
    return game.refusal(R"({"addJoint":{"a":{"id":1})" + fields + "}}");
  };
  EXPECT_THAT(refusal(""), HasSubstr("type: must be fixed"));
  EXPECT_THAT(refusal(R"(,"type":"ball","b":{"id":1})"), HasSubstr("b: must not be the same"));
  EXPECT_THAT(refusal(R"(,"type":"fixed","motor":{})"), HasSubstr("motor: has no meaning"));
  EXPECT_THAT(refusal(R"(,"type":"hinge","axis":[0,0,0])"), HasSubstr("axis: must not be zero"));
  EXPECT_THAT(refusal(R"(,"type":"spring")"), HasSubstr("anchorB: is missing"));
  EXPECT_THAT(game.refusal(R"({"setJoint":{"id":1,"axis":[1,0,0]}})"),
              HasSubstr("axis: cannot be changed"));
}

}  // namespace
}  // namespace tickwire::test
