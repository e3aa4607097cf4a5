#include <fstream>

#include "checkpoint/format.hpp"
#include "room/save/image.hpp"
#include "tests/room/playing.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

using testing::ThrowsMessage;

const std::string& workshop() {
  static const std::string scene = read_text(source_path("tests/checkpoint/workshop.json"));
  return scene;
}

/// Something of every kind, 80 ticks after it was set going.
struct Workshop : testing::Test {
  Workshop() {
    save();
    old.join();
    for (const char* command :
         {R"({"force":{"name":"rocket","force":[1,0,0],"point":[0,5.01,30],"seconds":2}})",
          R"({"moveTo":{"name":"crane","position":[6,9,-20],"seconds":2}})",
          R"({"steer":{"name":"bot","move":[1,0],"look":[0.5,0],"buttons":1}})",
          R"({"spawn":{"name":"gone","prefab":"ball","position":[40,1,40]}})",
          R"({"set":{"name":"bob","mass":3}})", R"({"setState":{"values":{"score":2}}})",
          R"({"setState":{"body":{"name":"bob"},"values":{"owner":"ada"}}})",
          R"({"setState":{"player":1,"values":{"coins":7}}})"}) {
      old.must(command);
    }
    old.run(40);
    save();
    old.must(R"({"remove":{"name":"gone"}})");
    old.run(40);
    save();
  }

  const pb::Checkpoint& save() {
    image.apply(old.room.take_changes());
    saved.Clear();
    image.write(saved);
    return saved = checkpoint::decode(checkpoint::encode(saved));
  }

  /// A second on, it is where the room that never stopped is.
  void expect_to_go_on(Playing& restored) {
    old.run(60);
    restored.run(60);
    for (const BodyView& body : restored.room.bodies()) {
      const std::string& name = body.definition->name();
      EXPECT_THAT(body.state.position, IsNear(old.position(name), 2e-3F)) << name;
      EXPECT_THAT(body.state.velocity, IsNear(old.velocity(name), 1e-2F)) << name;
    }
    for (const std::string name : {"pivot", "axle", "spring"}) {
      const std::string get = R"({"getJoint":{"name":")" + name + R"("}})";
      EXPECT_NEAR(restored.must(get).joint().position(), old.must(get).joint().position(), 2e-3);
    }
  }

  Playing old{workshop()};
  RoomImage image;
  pb::Checkpoint saved;
};

TEST_F(Workshop, BodiesComeBackToTheBitUnderTheirIds) {
  Playing restored(workshop(), &saved);
  EXPECT_EQ(restored.room.tick(), 80);
  EXPECT_EQ(restored.room.snapshot()->defined.size(), 10);
  for (const BodyView& body : restored.room.bodies()) {
    const std::string& name = body.definition->name();
    EXPECT_EQ(to_json(restored.body(name)), to_json(old.body(name)));
  }
  EXPECT_EQ(saved.shapes_size(), 4) << "bodies of one prefab share their shape";
}

TEST_F(Workshop, JointsPathsMoversAndForcesGoOnAsIfNothingHadHappened) {
  Playing restored(workshop(), &saved);
  expect_to_go_on(restored);
}

// Run it once for each new version of the format, and keep the samples of the old ones.
TEST_F(Workshop, DISABLED_WritesTheSampleOfThisFormat) {
  const std::string name = "format-" + std::to_string(checkpoint::kVersion) + ".checkpoint";
  std::ofstream file(source_path("tests/checkpoint/" + name), std::ios::binary);
  EXPECT_TRUE(file << checkpoint::encode(saved));
}

TEST_F(Workshop, TheSampleOfFormat1StillOpens) {
  saved = checkpoint::decode(read_text(source_path("tests/checkpoint/format-1.checkpoint")));
  Playing restored(workshop(), &saved);
  expect_to_go_on(restored);
}

TEST_F(Workshop, StateComesBackAndIdsAreNotReused) {
  Playing restored(workshop(), &saved);
  EXPECT_THAT(as_json(restored.room.snapshot()->events),
              ElementsAre(HasSubstr(R"("score":2)"), HasSubstr(R"("owner":"ada")")));
  EXPECT_EQ(restored.must(R"({"spawn":{"prefab":"ball"}})").id(), 13);
  EXPECT_EQ(restored.must(R"({"addJoint":{"type":"ball","a":{"id":13}}})").id(), 4);
  EXPECT_EQ(restored.join().id(), 2);
}

TEST_F(Workshop, AvatarsStayBehindWithWhatHangsOnThem) {
  old.must(R"({"addJoint":{"type":"distance","a":{"name":"bob"},"b":{"id":11}}})");
  old.must(R"({"setState":{"body":{"id":11},"values":{"health":1}}})");
  Playing restored(workshop(), &save());
  EXPECT_THAT(restored.refusal(R"({"get":{"id":11}})"), HasSubstr("has been removed"));
  EXPECT_THAT(restored.refusal(R"({"getJoint":{"id":4}})"), HasSubstr("has been removed"));
  EXPECT_EQ(to_json(saved.players(0)), R"({"player":{"id":1,"seat":1},"state":{"coins":7}})");
}

TEST_F(Workshop, ABallThatLayInTheGoalDoesNotScoreAgain) {
  Playing restored(workshop(), &saved);
  restored.run(5);
  EXPECT_THAT(as_json(restored.events), IsEmpty());

  Playing moved(workshop(), &saved);
  moved.must(R"({"teleport":{"name":"scorer","position":[30,9,0]}})");
  moved.run(5);
  EXPECT_THAT(as_json(moved.events),
              ElementsAre(HasSubstr("contactEnd"), HasSubstr("triggerExit")));
}

TEST_F(Workshop, APausedRoomStaysPaused) {
  old.must(R"({"pause":{}})");
  Playing restored(workshop(), &save());
  EXPECT_THAT(as_json(restored.room.snapshot()->events), testing::Contains(R"({"paused":true})"));
  restored.run(5);
  EXPECT_EQ(restored.position("bob"), old.position("bob"));
}

TEST_F(Workshop, ChangesAddUpToTheWholeRoomAcrossAReset) {
  old.must(R"({"reset":{}})");
  old.run(3);
  save();
  EXPECT_EQ(saved.bodies_size(), 10);
  EXPECT_EQ(saved.joints_size(), 3);
  EXPECT_FALSE(saved.has_state() || saved.players(0).has_state());
}

TEST_F(Workshop, AChangedSceneGivesItsSettingsAtOnceAndItsBodiesOnAReset) {
  Playing restored(in_space(R"({"name":"new",)" + kCube + "}"), &saved);
  EXPECT_EQ(restored.room.bodies().size(), 10);
  restored.must(R"({"spawn":{"name":"floater","position":[0,50,0],)" + kCube + "}}");
  restored.run(10);
  EXPECT_EQ(restored.position("floater").y, 50);
  restored.must(R"({"reset":{}})");
  EXPECT_EQ(restored.room.bodies().size(), 1);
  EXPECT_EQ(restored.body("new").id(), 14);
}

TEST_F(Workshop, VisibilityComesBackWithTheBodiesAndTheViewRadiusWithTheScene) {
  old.must(R"({"set":{"name":"bob","alwaysVisible":true}})");
  Playing restored(in_space("", R"(,"viewRadius":80)"), &save());
  EXPECT_EQ(restored.room.snapshot()->view_radius, 80);
  for (const auto& body : restored.room.snapshot()->defined) {
    EXPECT_EQ(body->always_visible(), body->name() == "bob") << body->name();
  }
  EXPECT_TRUE(restored.body("bob").always_visible());
}

TEST_F(Workshop, ACheckpointIsCheckedLikeAnyInput) {
  const auto refusal = [&](auto spoil, const char* reason) {
    pb::Checkpoint bad = saved;
    spoil(bad);
    EXPECT_THAT([&] { Playing(workshop(), &bad); },
                ThrowsMessage<BadCheckpoint>(HasSubstr(reason)));
  };
  refusal([](auto& bad) { bad.mutable_bodies(2)->set_shape(9); }, "bodies[2]: shape");
  refusal([](auto& bad) { bad.mutable_bodies()->SwapElements(0, 1); }, "out of order");
  refusal([](auto& bad) { bad.set_next_body(3); }, "out of order");
  refusal([](auto& bad) { bad.mutable_journeys(1)->set_waypoint(2); }, "journeys[1]: does not fit");
  refusal([](auto& bad) { bad.mutable_movers(0)->set_body(1); }, "movers[0]: does not fit");
  refusal([](auto& bad) { bad.mutable_joints(0)->set_position(NAN); }, "joints[0]: position");
}

TEST(Changes, LeaveOutWhatHasSleptSinceTheLastTime) {
  Playing game(on_earth(kFloor + R"(,{"position":[0,0.5,0],)" + kCube +
                        R"(},{"position":[9,50,0],)" + kCube + "}"));
  game.run(60);
  EXPECT_EQ(game.room.take_changes().progress.bodies.size(), 3);
  game.run(1);
  const RoomChanges changes = game.room.take_changes();
  EXPECT_EQ(changes.progress.bodies.size(), 1);
  EXPECT_THAT(changes.bodies, IsEmpty());
}

}  // namespace
}  // namespace tickwire::test
