#include "room/save/image.hpp"
#include "tests/room/playing.hpp"
#include "tests/support/process.hpp"

// These tests follow belts, fluids, explosions and the like from a scene or a command to the world.
namespace tickwire::test {
namespace {

/// Each body stands apart from the others, and shows one feature.
std::string harbour(const std::string& solver) {
  return R"({"solver": ")" + solver + R"(", "bodies": [
    {"name": "pool", "fluid": {}, "shape": {"box": {"size": [10, 4, 10]}}, "position": [0, -2, 0]},
    {"name": "raft", "shape": {"box": {"size": [2, 0.4, 2]}}, "mass": 400, "position": [0, 1, 0]},
    {"name": "belt", "motion": "static", "shape": {"box": {"size": [40, 1, 2]}},
     "position": [0, -0.5, 10], "surfaceVelocity": [1, 0, 0]},
    {"name": "parcel", "shape": {"box": {"size": [1, 0.4, 1]}}, "position": [0, 0.2, 10]},
    {"motion": "static", "position": [0, -0.5, 20], "shape": {"compound": {"children": [
      {"shape": {"box": {"size": [40, 1, 2]}}, "friction": 0},
      {"shape": {"box": {"size": [40, 1, 2]}}, "position": [0, 0, 2]}]}}},
    {"name": "puck", "shape": {"box": {"size": [1, 0.2, 1]}}, "position": [0, 0.1, 20],
     "velocity": [2, 0, 0]},
    {"name": "toy", "shape": {"sphere": {"radius": 0.5}}, "position": [0, 0.5, 22],
     "centerOfMass": [0.3, 0, 0], "angularDamping": 0.9},
    {"name": "arm", "shape": {"box": {"size": [1, 0.1, 0.1]}}, "position": [0.5, 0, 30]}],
    "joints": [{"name": "shoulder", "type": "ball", "a": {"name": "arm"}, "anchor": [0, 0, 30],
      "axis": [1, 0, 0], "motor": {"rotation": [0, 0, 1, 1], "speed": 1, "maxForce": 50}}]})";
}

class Harbour : public testing::TestWithParam<std::string> {
 protected:
  static void expect_settled(Playing& game) {
    EXPECT_NEAR(game.position("raft").y, 0.1, 0.003);
    EXPECT_NEAR(game.velocity("parcel").x, 1, 0.01);
    EXPECT_THAT(game.velocity("puck"), IsNear(Vec3(2, 0, 0), 0.01F));
    EXPECT_LT((to_quat(game.body("toy").rotation()) * Vec3(1, 0, 0)).y, -0.95);
    EXPECT_THAT(game.position("arm"), IsNear(Vec3(0, 0.5, 30), 0.01F));
  }

  Playing game{harbour(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(Solvers, Harbour, testing::Values("tickwire", "bullet"));

TEST_P(Harbour, WorksAndGoesOnFromACheckpoint) {
  game.run(40);
  RoomImage image;
  image.apply(game.room.take_changes());
  pb::Checkpoint saved;
  image.write(saved);
  Playing restored(harbour(GetParam()), &saved);
  for (Playing* each : {&game, &restored}) {
    each->run(400);
    expect_settled(*each);
  }
}

TEST_P(Harbour, ChangesWhileItRuns) {
  game.run(300);
  game.must(R"({"set":{"name":"pool","fluid":{"density":500}}})");
  game.must(R"({"set":{"name":"belt","surfaceVelocity":[-1,0,0]}})");
  game.must(R"({"set":{"name":"toy","centerOfMass":[0,0.3,0]}})");
  game.must(R"({"setJoint":{"name":"shoulder","motor":{}}})");
  game.run(400);
  EXPECT_NEAR(game.position("raft").y, 0, 0.003);
  EXPECT_NEAR(game.velocity("parcel").x, -1, 0.01);
  EXPECT_LT((to_quat(game.body("toy").rotation()) * Vec3(0, 1, 0)).y, -0.95);
  EXPECT_THAT(game.position("arm"), IsNear(Vec3(0.5, 0, 30), 0.01F));
  EXPECT_EQ(to_json(game.body("pool").fluid()), R"({"density":500,"drag":1})");
}

TEST_P(Harbour, ATwistStopsAtItsLimit) {
  game.must(R"({"set":{"name":"arm","gravityScale":0}})");
  game.must(R"({"setJoint":{"name":"shoulder","twist":{"min":-0.2,"max":0.5},
                            "motor":{"rotation":[1,0,0,1],"speed":1,"maxForce":0.5}}})");
  game.run(180);
  const Vec3 up = to_quat(game.body("arm").rotation()) * Vec3(0, 1, 0);
  EXPECT_NEAR(std::atan2(up.z, up.y), 0.5, 0.02);
}

TEST_P(Harbour, IsRecordedWithItsExplosions) {
  const TempDir folder;
  const std::string server = program("tickwire-server");
  const std::string file = folder.path() / "run.rec";
  const std::string blast = R"({"tick":30,"explode":{"position":[1,2,9],"radius":20,"speed":5}})";
  ASSERT_EQ(run({server, "simulate", folder.write("scene.json", harbour(GetParam())), "--ticks",
                 "90", "--commands", folder.write("blast.jsonl", blast), "--record", file})
                .exit_code,
            0);
  EXPECT_EQ(run({server, "replay", file, "--verify"}).exit_code, 0);
}

TEST(Blocks, BadValuesAreRefusedByName) {
  Playing game(harbour("tickwire"));
  const std::string joint = R"({"addJoint":{"a":{"name":"arm"},)";
  for (const auto& [command, error] : std::vector<std::pair<std::string, std::string>>{
           {R"({"set":{"name":"raft","fluid":{}}})", R"(fluid: needs "trigger": true)"},
           {R"({"set":{"name":"pool","fluid":{"density":-1}}})", "fluid.density: must be from 0"},
           {R"({"set":{"name":"pool","fluid":{"current":[1]}}})", "fluid.current: "},
           {R"({"set":{"name":"belt","surfaceVelocity":[1,2]}})", "surfaceVelocity: "},
           {R"({"set":{"name":"toy","centerOfMass":[1e9,0,0]}})", "centerOfMass"},
           {R"({"spawn":{"shape":{"compound":{"children":[{"restitution":2,)" + kBall + "}]}}}}",
            "shape.compound.children[0].restitution: must be from 0 to 1"},
           {R"({"explode":{"radius":1,"speed":1}})", "position"},
           {R"({"explode":{"position":[0,0,0],"speed":1}})", "radius: must be from"},
           {R"({"explode":{"position":[0,0,0],"radius":1}})", R"(needs "impulse" or "speed")"},
           {joint + R"("type":"hinge","twist":{}}})", "twist: has no meaning for a hinge"},
           {joint + R"("type":"hinge","motor":{"rotation":[0,0,0,1]}}})", "motor.rotation: has no"},
           {joint + R"("type":"ball","motor":{"target":1}}})", R"(give a "rotation")"},
           {joint + R"("type":"ball","motor":{"speed":-1}}})", "motor.speed: must be from 0"},
           {joint + R"("type":"ball","twist":{"max":45}}})", "twist.max: must be from -3.15"},
           {joint + R"("type":"ball","twist":{"min":1,"max":0}}})", "twist: min must not be"}}) {
    EXPECT_THAT(game.refusal(command), HasSubstr(error));
  }
}

TEST(Blocks, AnExplosionAndARayNameAllThatTheyHit) {
  Playing game(in_space(R"({"name":"far","position":[5.5,0,0],)" + kBall +
                        R"(},{"name":"near","position":[2.5,0,0],)" + kBall + "}"));
  const pb::Result ray = game.must(R"({"rayAll":{"from":[0,0,0],"to":[9,0,0]}})");
  ASSERT_EQ(ray.hits_size(), 2);
  EXPECT_EQ(ray.hits(0).body().name(), "near");
  EXPECT_FLOAT_EQ(ray.hits(1).distance(), 5);

  const std::string explode = R"({"explode":{"position":[0,0,0],"radius":10,"impulse":10}})";
  EXPECT_NE(game.refusal(batch({explode, R"({"remove":{"id":9}})"})), "");
  const pb::Result blast = game.must(explode);
  ASSERT_EQ(blast.hits_size(), 2);
  EXPECT_EQ(blast.hits(0).body().name(), "far");
  EXPECT_NEAR(blast.hits(0).strength(), 0.5, 1e-4);
  EXPECT_THAT(game.velocity("near"), IsNear(Vec3(8, 0, 0), 1e-3F));
}

TEST(Blocks, ABodyTakesOnlySoManyForces) {
  Playing game(in_space(R"({"name":"ball",)" + kBall + "}"));
  const std::string force = R"({"force":{"name":"ball","force":[1e-4,0,0],"seconds":0.05}})";
  const auto forces = [&](int count) {
    pb::Command command = parse<pb::Command>(batch({force}));
    auto& list = *command.mutable_batch()->mutable_commands();
    while (list.size() < count) *list.Add() = list[0];
    return game.room.apply(command).error();
  };
  EXPECT_THAT(forces(20'001), HasSubstr("[20000]: force \"ball\": the body already has 20000"));
  EXPECT_EQ(forces(20'000), "");
  game.run(2);
  EXPECT_THAT(game.refusal(force), HasSubstr("already has 20000 forces"));

  // The first release had no limit, and so its checkpoints may hold more.
  RoomImage image;
  image.apply(game.room.take_changes());
  pb::Checkpoint saved;
  image.write(saved);
  *saved.add_forces() = saved.forces(0);
  EXPECT_NO_THROW(Playing("{}", &saved).run());

  game.run();
  game.must(force);
  EXPECT_NEAR(game.velocity("ball").x, 2 * 0.05, 1e-3);
}

}  // namespace
}  // namespace tickwire::test
