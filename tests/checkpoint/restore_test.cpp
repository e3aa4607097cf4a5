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
    old.must(R"({"join":{"ticket":{"secret":"hush"}}})");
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
      if (name.empty()) continue;  // It is the avatar.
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
  EXPECT_EQ(restored.room.snapshot()->defined.size(), 11);
  for (const BodyView& body : restored.room.bodies()) {
    const std::string get = R"({"get":{"id":)" + std::to_string(body.definition->id()) + "}}";
    EXPECT_EQ(to_json(restored.must(get).body()), to_json(old.must(get).body()));
  }
  EXPECT_EQ(saved.shapes_size(), 5) << "bodies of one prefab share their shape";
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
  const pb::Result player = restored.must(R"({"getPlayer":{"player":1}})");
  EXPECT_EQ(to_json(player.player()), R"({"id":1,"seat":1,"avatar":13,"away":true})");
  EXPECT_EQ(player.state().fields().at("coins").number_value(), 7);
}

TEST_F(Workshop, TheSampleOfFormat2StillOpens) {
  saved = checkpoint::decode(read_text(source_path("tests/checkpoint/format-2.checkpoint")));
  Playing restored(workshop(), &saved);
  expect_to_go_on(restored);
  EXPECT_EQ(restored.room.tickets().at(PlayerId{1}).secret(), "hush");
  EXPECT_EQ(restored.room.player(PlayerId{1})->avatar(), 11);
}

TEST_F(Workshop, StateComesBackAndIdsAreNotReused) {
  Playing restored(workshop(), &saved);
  EXPECT_THAT(as_json(restored.room.snapshot()->events),
              ElementsAre(HasSubstr("joined"), HasSubstr(R"("score":2)"),
                          HasSubstr(R"("owner":"ada")"), HasSubstr(R"("coins":7)")));
  EXPECT_EQ(restored.must(R"({"spawn":{"prefab":"ball"}})").id(), 13);
  EXPECT_EQ(restored.must(R"({"addJoint":{"type":"ball","a":{"id":13}}})").id(), 4);
  EXPECT_EQ(restored.join().id(), 2);
}

TEST_F(Workshop, PlayersComeBackToTheirSeatsWithWhatHangsOnTheirAvatars) {
  old.must(R"({"addJoint":{"type":"distance","a":{"name":"bob"},"b":{"id":11}}})");
  old.must(R"({"setState":{"body":{"id":11},"values":{"health":1}}})");
  old.join();
  old.must(R"({"join":{"name":"bot"}})");
  old.must(R"({"leave":{"player":2}})");
  Playing restored(workshop(), &save());
  EXPECT_EQ(restored.must(R"({"getJoint":{"id":4}})").joint().definition().b().id(), 11);
  EXPECT_TRUE(
      restored.must(R"({"getState":{"body":{"id":11}}})").state().fields().contains("health"));
  EXPECT_TRUE(restored.room.player(PlayerId{1})->away());
  EXPECT_EQ(to_json(*restored.room.player(PlayerId{3})), to_json(*old.room.player(PlayerId{3})));
  EXPECT_EQ(restored.join().seat(), 2);
  EXPECT_EQ(restored.join().seat(), 4);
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
  EXPECT_EQ(saved.bodies_size(), 11);
  EXPECT_EQ(saved.joints_size(), 3);
  EXPECT_FALSE(saved.has_state() || saved.players(0).has_state());
}

TEST_F(Workshop, AChangedSceneGivesItsSettingsAtOnceAndItsBodiesOnAReset) {
  Playing restored(in_space(R"({"name":"new",)" + kCube + "}"), &saved);
  EXPECT_EQ(restored.room.bodies().size(), 11);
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
  refusal([](auto& bad) { bad.clear_players(); }, "bodies[10]: player");
  refusal([](auto& bad) { bad.mutable_players(0)->mutable_player()->set_seat(~0U); }, "seat");
  refusal([](auto& bad) { bad.mutable_players(0)->mutable_player()->set_avatar(3); }, "avatar");
  refusal([](auto& bad) { *bad.add_players() = bad.players(0); }, "players[1]: id");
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
