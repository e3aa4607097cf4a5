#include "scene/load.hpp"
#include "tests/room/playing.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

using testing::StartsWith;

std::string error_of(const std::string& json) {
  auto scene = parse<pb::Scene>(json);
  scene.set_source("game.json");
  try {
    Room room(scene, 60);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

void expect_body_refused(const std::string& fields, const std::string& error) {
  EXPECT_THAT(error_of(on_earth(kFloor + R"(,{"name":"it",)" + fields + "}")),
              StartsWith(R"(game.json: bodies[1] "it": )" + error));
}

TEST(BadScene, NamesTheFileTheBodyAndTheField) {
  for (const auto& [field, error] : std::vector<std::pair<std::string, std::string>>{
           {R"("position":[0,NaN,0])", "position[1]: must be from"},
           {R"("position":[1e30,0,0])", "position[0]: must be from"},
           {R"("position":[0,1])", "position: must be 3 numbers"},
           {R"("position":[0,20000,0])", "position: [0, 20000, 0] is outside"},
           {R"("motion":"kinematic","position":[0,20000,0])", "position: [0, 20000, 0] is outside"},
           {R"("velocity":[Infinity,0,0])", "velocity[0]: must be from"},
           {R"("angularVelocity":[0,0,1e30])", "angularVelocity[2]: must be from"},
           {R"("rotation":[0,0,0,0])", "rotation: must not be zero"},
           {R"("rotation":[0,90,0])", "rotation: must be 4 numbers"},
           {R"("mass":-1)", "mass: must be from"},
           {R"("mass":0)", "mass: must be from"},
           {R"("mass":1e30)", "mass: must be from"},
           {R"("friction":NaN)", "friction: must be from"},
           {R"("restitution":1.5)", "restitution: must be from 0 to 1"},
           {R"("linearDamping":-1)", "linearDamping: must be from"},
           {R"("lockRotation":"xw")", "lockRotation: must be made of"},
           {R"("motion":7)", "motion: must be"},
           {R"("motion":"static","velocity":[1,0,0])", "velocity: a static body cannot move"},
           {R"("path":{"waypoints":[]})", "path: only a kinematic body"},
           {R"("motion":"kinematic","path":{"waypoints":[{}]})", "path.waypoints[0].position"},
           {R"("data":{"a":[NaN]})", "data: numbers must be finite"},
           {R"("prefab":"crate")", R"(prefab: unknown prefab "crate")"},
           {R"("id":9)", "id: is given by the server"}}) {
    expect_body_refused(std::string(kBall).append(",").append(field), error);
  }
}

TEST(BadScene, NamesTheFaultInAShape) {
  for (const auto& [shape, error] : std::vector<std::pair<std::string, std::string>>{
           {"", "shape: is missing"},
           {R"("box":{"size":[1,0,1]})", "shape.box.size[1]: must be from"},
           {R"("sphere":{"radius":1e30})", "shape.sphere.radius: must be from"},
           {R"("capsule":{"radius":1,"height":1})", "shape.capsule.height: includes the caps"},
           {R"("cylinder":{"radius":1})", "shape.cylinder.height: must be from"},
           {R"("hull":{"points":[0,0,0,1,0,0,0,0,1,1,0,1]})", "shape.hull: "},
           {R"("mesh":{"vertices":[0,0,0,1,0,0,0,0,1],"indices":[0,1,3]})",
            "shape.mesh.indices[2]: must be below 3"},
           {R"("heightfield":{"columns":2,"rows":2,"heights":[0]})", "shape.heightfield.heights"},
           {R"("heightfield":{"columns":2,"rows":2,"heights":[0,0,0,0],"holes":[1]})",
            "shape.heightfield.holes[0]: must be below 1, the number of cells"},
           {R"("compound":{"children":[{"shape":{"sphere":{"radius":-1}}}]})",
            "shape.compound.children[0].shape.sphere.radius"}}) {
    expect_body_refused(R"("shape":{)" + shape + "}", error);
  }
}

TEST(BadScene, TrianglesCannotBeDynamicOrTriggers) {
  const std::string error = "shape: a mesh or a heightfield has no volume, which ";
  expect_body_refused(kTriangle, error + "a dynamic body needs");
  expect_body_refused(kTriangle + R"(,"motion":"static","trigger":true)", error + "a trigger");
  expect_body_refused(R"("shape":{"compound":{"children":[{)" + kTriangle + "}]}}", error);
}

TEST(BadScene, NamesTheFaultOutsideTheBodies) {
  EXPECT_THAT(error_of(R"({"gravity":[0,NaN,0]})"), StartsWith("game.json: gravity[1]"));
  EXPECT_THAT(error_of(R"({"bounds":{"min":[1,1,1],"max":[0,2,2]}})"), HasSubstr("bounds: min"));
  EXPECT_THAT(error_of(on_earth(kFloor + "," + kFloor)), HasSubstr("already the name of body 1"));
  EXPECT_THAT(error_of(R"({"prefabs":{"a":{"mass":-1}}})"), HasSubstr(R"(prefabs["a"]: mass)"));
  EXPECT_THAT(error_of(R"({"prefabs":{"a":{"prefab":"b"},"b":{"prefab":"a"}}})"),
              HasSubstr("circle"));
  EXPECT_EQ(error_of(R"({"joints":[{"name":"j","type":"hinge","a":{"name":"door"}}]})"),
            R"(game.json: joints[0] "j": a: name: no body is called "door")");
}

TEST(Scene, EachSolidRestsOnEachKindOfGround) {
  const std::vector<std::string> grounds{
      R"("shape":{"box":{"size":[9,1,9]}},"position":[0,-0.5,0])", kTriangle,
      R"("shape":{"heightfield":{"columns":2,"rows":2,"heights":[1,1,1,1],"spacing":8}},)"
      R"("position":[0,-1,0])"};
  const std::vector<std::string> solids{
      kBall,
      kCube,
      R"("shape":{"capsule":{"radius":0.5,"height":2}},"rotation":[0,0,1,1])",
      R"("shape":{"cylinder":{"radius":0.7,"height":1}})",
      R"("shape":{"hull":{"points":[-1,-0.5,-1,1,-0.5,-1,0,-0.5,1,0,0.5,0]}})",
      R"("shape":{"compound":{"children":[{)" + kCube + R"(,"position":[1,0,0]},{)" + kCube +
          R"(,"position":[-1,0,0]}]}})"};
  for (const std::string& ground : grounds) {
    for (const std::string& solid : solids) {
      std::string bodies = R"({"motion":"static",)" + ground + "},";
      bodies += R"({"name":"it","position":[0,1,0],)" + solid + "}";
      Playing game(on_earth(bodies));
      game.run(120);
      EXPECT_NEAR(game.position("it").y, 0.5, 0.005) << solid << " on " << ground;
    }
  }
}

TEST(Scene, ABallFallsThroughAHoleInAHeightfield) {
  Playing game(
      on_earth(R"({"motion":"static","shape":{"heightfield":)"
               R"({"columns":3,"rows":2,"heights":[0,0,0,0,0,0],"spacing":4,"holes":[1]}}},)"
               R"({"name":"held","position":[-2,1,0],)" +
               kBall + R"(},{"name":"lost","position":[2,1,0],)" + kBall + "}"));
  game.run(60);
  EXPECT_NEAR(game.position("held").y, 0.5, 0.005);
  EXPECT_LT(game.position("lost").y, -3);
}

TEST(Scene, FieldsReachTheWorld) {
  Playing game(on_earth(
      R"({"prefab":"b","name":"light","gravityScale":0.5},)"
      R"({"prefab":"b","name":"damped","gravityScale":0,"velocity":[2,0,0],"linearDamping":1},)"
      R"({"prefab":"b","name":"locked","velocity":[1,0,1],"lockPosition":"YZ"})",
      R"(,"gravity":[0,-4,0],"prefabs":{"b":{"mask":0,)" + kBall + "}}"));
  game.run(60);
  EXPECT_THAT(game.velocity("light"), IsNear(Vec3(0, -2, 0), 1e-3));
  EXPECT_THAT(game.velocity("damped"), IsNear(Vec3(2 / std::exp(1.0), 0, 0), 1e-2));
  EXPECT_THAT(game.position("locked"), IsNear(Vec3(1, 0, 0), 1e-3));
}

TEST(Scene, TheFirstSnapshotDefinesEveryBodyWithItsPrefabsAndData) {
  Playing game(on_earth(R"({"prefab":"heavy","position":[1,2,3],"friction":0},)" + kFloor,
                        R"(,"prefabs":{"heavy":{"prefab":"ball","mass":9},"ball":{)" + kBall +
                            R"(,"mass":2,"friction":1,"data":{"team":"red"}}})"));
  const Snapshot& first = *game.room.snapshot();
  ASSERT_EQ(first.defined.size(), 2);
  EXPECT_EQ(to_json(*first.defined[0]), R"({"id":1,"prefab":"heavy",)" + kBall +
                                            R"(,"mass":9,"friction":0,"data":{"team":"red"}})");
  ASSERT_EQ(first.states.size(), 2);
  EXPECT_EQ(first.states[0].position, Vec3(1, 2, 3));
  EXPECT_TRUE(first.states[1].asleep);
}

TEST(Scene, AKinematicBodyFollowsItsPath) {
  Playing game(on_earth(R"({"name":"lift","motion":"kinematic",)" + kCube +
                        R"(,"path":{"speed":2,"repeat":"once","waypoints":[)"
                        R"({"position":[0,2,0],"wait":1},{"position":[3,2,0],"seconds":1}]}})"));
  game.run(90);
  EXPECT_THAT(game.position("lift"), IsNear(Vec3(0, 2, 0), 1e-3));
  game.run(60);
  EXPECT_THAT(game.position("lift"), IsNear(Vec3(1.5, 2, 0), 0.06));
  game.run(120);
  EXPECT_THAT(game.position("lift"), IsNear(Vec3(3, 2, 0), 1e-3));
}

TEST(BuiltinScene, KeepsMovingAndLosesNothingInFiveMinutes) {
  Room room(load_scene(source_path("examples/scenes/playground.json")), 60);
  while (room.tick() < Tick{5} * 60 * 60) {
    const auto snapshot = room.step();
    ASSERT_EQ(snapshot->events.size(), 0) << to_json(snapshot->events.front());
  }
  const auto moves = [](const BodyState& state) { return glm::length(state.velocity) > 0.1F; };
  EXPECT_GT(std::ranges::count_if(room.snapshot()->states, moves), 20);
}

TEST(Scene, BodiesThatSpellOutTheSameShapeShareIt) {
  const std::string ball = R"({"shape":{"sphere":{"radius":1}}},)";
  Playing game(on_earth(ball + ball + R"({"shape":{"capsule":{"radius":1,"height":2}}})"));
  const auto& bodies = game.room.snapshot()->defined;
  EXPECT_EQ(&bodies[0]->shape(), &bodies[1]->shape());
  EXPECT_TRUE(bodies[2]->shape().has_capsule());
}

}  // namespace
}  // namespace tickwire::test
