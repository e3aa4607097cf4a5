#include "tests/room/playing.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Events, AContactHasItsTickPointNormalAndImpulse) {
  Playing game(in_space(kFloor +
                        R"(,{"name":"ball","position":[2,1.55,0],"velocity":[0,-6,0],)"
                        R"("restitution":1,"reportContacts":true,)" +
                        kBall + R"(},{"position":[9,1,0],"velocity":[0,-6,0],)" + kBall + "}"));
  game.run(30);
  ASSERT_EQ(game.events.size(), 2);
  const pb::Event::Contact& contact = game.events[0].contact_begin();
  EXPECT_EQ(game.events[0].tick(), 11);  // 1.05 m at 0.1 m a tick.
  EXPECT_EQ(contact.a().name() + " " + contact.b().name(), "floor ball");
  EXPECT_THAT(to_vec3(contact.point()), IsNear(Vec3(2, 0, 0), 0.06));
  EXPECT_THAT(to_vec3(contact.normal()), IsNear(Vec3(0, 1, 0), 1e-3));
  EXPECT_NEAR(contact.impulse(), 12, 0.4);
  EXPECT_EQ(game.events[1].contact_end().b().name(), "ball");
}

TEST(Events, ATriggerStillNamesABodyThatWasRemoved) {
  Playing game(in_space(R"({"name":"zone","motion":"static","trigger":true,)" + kCube +
                        R"(},{"name":"ball",)" + kBall + "}"));
  game.run(5);
  game.must(R"({"remove":{"name":"ball"}})");
  game.run(5);
  const std::string pair = R"({"trigger":{"id":1,"name":"zone"},"body":{"id":2,"name":"ball"}}})";
  ASSERT_EQ(game.events.size(), 2);
  EXPECT_EQ(to_json(game.events[0]), R"({"tick":1,"triggerEnter":)" + pair);
  EXPECT_EQ(to_json(game.events[1]), R"({"tick":6,"triggerExit":)" + pair);
}

std::string hanging(const std::string& joint_fields) {
  return on_earth(R"({"name":"lamp",)" + kBall + "}",
                  R"(,"joints":[{"name":"cord","type":"ball","a":{"id":1})" + joint_fields + "}]");
}

TEST(Events, AJointGoesWithItsBodyOnceAndSparesTheNextBody) {
  Playing game(hanging(""));
  game.must(R"({"remove":{"name":"lamp"}})");
  game.must(R"({"spawn":{"name":"lamp",)" + kBall + "}}");
  game.run(60);
  ASSERT_EQ(game.events.size(), 1);
  EXPECT_EQ(to_json(game.events[0]), R"({"tick":1,"jointBroken":{"id":1,"name":"cord"}})");
  EXPECT_NEAR(game.velocity("lamp").y, -9.81, 1e-3);
}

TEST(Events, AJointThatBreaksIsGone) {
  Playing game(hanging(R"(,"breakForce":5)"));
  game.run(10);
  ASSERT_EQ(game.events.size(), 1);
  EXPECT_EQ(game.events[0].joint_broken().name(), "cord");
  EXPECT_THAT(game.refusal(R"({"removeJoint":{"id":1}})"), HasSubstr("has been removed"));
}

TEST(Events, ABodyThatLeavesTheBoundsIsRemoved) {
  const std::string stray = R"({"name":"stray","velocity":[60,0,0],)" + kBall + R"(,"motion":)";
  for (const char* motion : {R"("dynamic")", R"("kinematic")"}) {
    Playing game(in_space(stray + motion + "}", R"(,"bounds":{"max":[9.5,9,9]})"));
    EXPECT_THAT(game.run(9).removed, IsEmpty());
    const Snapshot& next = game.run();
    EXPECT_THAT(next.removed, ElementsAre(BodyId{1}));
    EXPECT_THAT(next.states, IsEmpty());
    EXPECT_EQ(to_json(next.events.at(0)), R"({"tick":10,"leftWorld":{"id":1,"name":"stray"}})");
    EXPECT_THAT(game.refusal(R"({"get":{"id":1}})"), HasSubstr("has been removed"));
  }
}

}  // namespace
}  // namespace tickwire::test
