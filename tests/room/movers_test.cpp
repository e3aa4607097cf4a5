#include "room/save/image.hpp"
#include "tests/room/playing.hpp"

namespace tickwire::test {
namespace {

const std::string kCar = R"(,{"name":"car","vehicle":{},"position":[0,0.75,0]})";
const std::string kWalker =
    R"(,{"name":"walker","character":{"speed":2,"jumpSpeed":3},"position":[0,0.9,10]})";

TEST(MoverSettings, ChangeOneAtATimeAndComeBackWithTheirDefaults) {
  Playing game(on_earth(kFloor + kCar + kWalker));
  game.must(R"({"set":{"name":"walker","character":{"speed":8}}})");
  const pb::Character legs = game.body("walker").character();
  EXPECT_EQ(legs.speed(), 8);
  EXPECT_EQ(legs.jump_speed(), 3);
  EXPECT_EQ(legs.push_force(), 500);
  EXPECT_EQ(game.body("walker").motion(), pb::Body::KINEMATIC);

  game.must(R"({"set":{"name":"car","vehicle":{"grip":2}}})");
  const pb::Body car = game.body("car");
  EXPECT_EQ(car.mass(), 1000);
  EXPECT_EQ(car.vehicle().speed(), 30);
  ASSERT_EQ(car.vehicle().wheels_size(), 4);
  const pb::Vehicle::Wheel& wheel = car.vehicle().wheels(0);
  EXPECT_EQ(wheel.grip(), 2);
  EXPECT_NEAR(4 * wheel.stiffness() * wheel.suspension(), 1000 * 9.81, 1);
  EXPECT_TRUE(wheel.steer());
  EXPECT_FALSE(car.vehicle().wheels(2).steer());
}

TEST(MoverSettings, CostNothingWhenTheyAreRepeated) {
  Playing game(on_earth(kFloor + kWalker));
  game.run(60);
  game.must(R"({"set":{"name":"walker","character":{"speed":2}}})");
  const Snapshot& snapshot = game.run();
  EXPECT_THAT(snapshot.defined, IsEmpty());
  EXPECT_THAT(snapshot.states, IsEmpty());
}

TEST(MoverSettings, AreRefusedByName) {
  Playing game(on_earth(kFloor + kCar));
  const auto refusal = [&](const std::string& fields) {
    return game.refusal(R"({"set":{"name":"car",)" + fields + "}}");
  };
  EXPECT_THAT(refusal(R"("vehicle":{"wheels":[{"radius":1}]})"),
              HasSubstr("vehicle.wheels[0].position"));
  EXPECT_THAT(refusal(R"("vehicle":{"wheels":[{"position":[0,0,0],"radius":0}]})"),
              HasSubstr("vehicle.wheels[0].radius"));
  EXPECT_THAT(refusal(R"("vehicle":{"maxSteer":35})"), HasSubstr("vehicle.maxSteer"));
  EXPECT_THAT(refusal(R"("vehicle":{},"motion":"kinematic")"), HasSubstr("must be dynamic"));
  EXPECT_THAT(refusal(R"("character":{"crouchScale":2})"), HasSubstr("character.crouchScale"));
}

TEST(Wheels, FollowANewShapeUnlessTheyWereListed) {
  Playing game(on_earth(kFloor + kCar));
  game.must(R"({"set":{"name":"car","shape":{"box":{"size":[2.5,1,10]}}}})");
  EXPECT_NEAR(game.body("car").vehicle().wheels(3).position(2), 3.2, 1e-5);
  game.must(R"({"set":{"name":"car","vehicle":{"wheels":[{"position":[0,-0.5,-2]},
    {"position":[-1,-0.5,2],"drive":true},{"position":[1,-0.5,2],"drive":true}]}}})");
  game.must(R"({"set":{"name":"car","shape":{"box":{"size":[2,1,5]}}}})");
  const pb::Vehicle trike = game.body("car").vehicle();
  ASSERT_EQ(trike.wheels_size(), 3);
  EXPECT_TRUE(trike.wheels(0).steer() && trike.wheels(0).brake() && !trike.wheels(0).drive());
  EXPECT_EQ(game.run().wheels.at(0).values_size(), 9);
}

TEST(Crouching, ShowsInTheDefinitionForAsLongAsItLasts) {
  Playing game(on_earth(kFloor + kWalker));
  game.must(R"({"set":{"name":"walker","character":{"crouch":true}}})");
  EXPECT_TRUE(game.run().defined.at(0)->character().crouching());
  game.must(R"({"spawn":{"name":"table","motion":"static",)" + kCube +
            R"(,"position":[0,1.7,10]}})");
  game.must(R"({"set":{"name":"walker","character":{"crouch":false}}})");
  game.run(100);
  EXPECT_TRUE(game.body("walker").character().crouching());
  game.must(R"({"remove":{"name":"table"}})");
  EXPECT_FALSE(game.run().defined.at(0)->character().crouching());
  EXPECT_THAT(game.events, IsEmpty());
}

TEST(Squeezing, IsAnEvent) {
  Playing game(on_earth(kFloor + kWalker + R"(,{"name":"press","motion":"kinematic",)" + kCube +
                        R"(,"position":[0,3,10],"velocity":[0,-1,0]})"));
  game.run(90);
  EXPECT_THAT(
      as_json(game.events),
      ElementsAre(
          R"({"squeezed":{"body":{"id":2,"name":"walker"},"by":{"id":3,"name":"press"}}})"));
}

TEST(Movers, GoOnFromACheckpoint) {
  const std::string scene = on_earth(kFloor + kCar + kWalker);
  Playing old(scene);
  old.must(R"({"steer":{"name":"car","move":[0.5,-0.3]}})");
  old.must(R"({"set":{"name":"walker","character":{"crouch":true,"mode":"fly"}}})");
  old.must(R"({"steer":{"name":"walker","move":[0,1],"look":[0,-0.4]}})");
  old.run(60);
  RoomImage image;
  image.apply(old.room.take_changes());
  pb::Checkpoint saved;
  image.write(saved);
  Playing restored(scene, &saved);
  EXPECT_EQ(restored.run(60).wheels.at(0).DebugString(), old.run(60).wheels.at(0).DebugString());
  for (const std::string name : {"car", "walker"}) {
    EXPECT_THAT(restored.position(name), IsNear(old.position(name), 1e-3F)) << name;
  }
  EXPECT_TRUE(restored.body("walker").character().crouching());
}

TEST(Avatars, OfEveryKindFindFreeGround) {
  for (const std::string& avatar :
       {R"("ball":{},)" + kBall, R"("ball":{},"position":[0,0.5,0],)" + kBall,
        std::string(R"("vehicle":{},"position":[0,0.75,0])"), std::string(R"("character":{})")}) {
    Playing game(on_earth(kFloor, R"(,"avatar":"it","prefabs":{"it":{)" + avatar + "}}"));
    std::vector<Vec3> places;
    for (int i = 0; i < 100; ++i) {
      const Vec3 place = game.avatar_position(game.join().id());
      for (const Vec3 other : places) ASSERT_GT(glm::distance(place, other), 0.79) << avatar;
      places.push_back(place);
    }
  }
}

}  // namespace
}  // namespace tickwire::test
