#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

using Kind = Event::Kind;
constexpr Properties kTrigger{.motion = Motion::kStatic, .trigger = true};

TEST(Trigger, ARestingBallEntersOnceAndLeavesWhenRemoved) {
  Lab lab;
  lab.add_floor();
  const BodyId zone = lab.spawn({.shape = cube(2), .properties = kTrigger});
  const BodyId ball = lab.spawn({.shape = Shape::sphere(0.1F), .position = 2.F * kUp});
  lab.run(10);
  ASSERT_EQ(lab.events.size(), 1);
  EXPECT_EQ(std::tuple(lab.events[0].kind, lab.events[0].a, lab.events[0].b),
            std::tuple(Kind::kTriggerEnter, zone, ball));
  lab.remove(ball);
  lab.tick();
  EXPECT_EQ(lab.count(Kind::kTriggerExit), 1);
}

TEST(Trigger, AFastBodyEntersAndLeavesAtEveryPhase) {
  for (const auto& [name, shape] : solids(0.05F)) {
    for (const float speed : {40.F, 1000.F}) {
      for (int phase = 0; phase < kPhases; ++phase) {
        Lab lab(kWeightless);
        lab.spawn({.shape = Shape::box({0.1F, 2, 2}), .properties = kTrigger});
        const BodyId shot =
            lab.spawn({.shape = shape,
                       .position = {-0.2F - speed * kTick * phase_share(phase), 0, 0},
                       .velocity = {speed, 0, 0}});
        lab.run(0.1F);
        ASSERT_EQ(lab.events.size(), 2) << name << ", " << speed << " m/s, phase " << phase;
        EXPECT_EQ(lab.events[0].kind, Kind::kTriggerEnter);
        EXPECT_EQ(lab.events[1].kind, Kind::kTriggerExit);
        EXPECT_EQ(lab.speed(shot), speed);
      }
    }
  }
}

TEST(Trigger, OneBehindAWallIsNotReached) {
  for (int phase = 0; phase < kPhases; ++phase) {
    Lab lab(kWeightless);
    lab.spawn({.shape = Shape::box({0.02F, 2, 2}), .properties = kStatic});
    lab.spawn({.shape = cube(1), .position = {0.6F, 0, 0}, .properties = kTrigger});
    lab.spawn({.shape = cube(0.1F), .position = {-0.3F, 0, 0}, .properties = kTrigger});
    lab.spawn({.shape = Shape::sphere(0.02F),
               .position = {-1 - 5 * phase_share(phase), 0, 0},
               .velocity = {300, 0, 0},
               .properties = {.restitution = 1}});
    lab.run(0.1F);
    for (const Event& event : lab.events) EXPECT_EQ(event.a, BodyId{3});
    EXPECT_GE(lab.count(Kind::kTriggerEnter), 1);
    EXPECT_EQ(lab.count(Kind::kTriggerEnter), lab.count(Kind::kTriggerExit));
  }
}

TEST(Trigger, OneThatAppearsFindsASleeper) {
  Lab lab;
  lab.add_floor();
  const BodyId box = lab.spawn({.shape = cube(1), .position = 0.5F * kUp});
  lab.run(2);
  const BodyId zone = lab.spawn({.shape = Shape::sphere(2), .properties = kTrigger});
  lab.tick();
  EXPECT_EQ(lab.count(Kind::kTriggerEnter), 1);
  lab.teleport(zone, {.position = {50, 0, 0}});
  lab.tick();
  EXPECT_EQ(lab.count(Kind::kTriggerExit), 1);
  EXPECT_TRUE(lab.state(box).asleep);
}

TEST(Contact, ABounceReportsItsPointNormalAndImpulse) {
  for (int phase = 0; phase < kPhases; ++phase) {
    Lab lab(kWeightless);
    const BodyId floor = lab.add_floor();
    lab.spawn({.shape = Shape::sphere(0.1F),
               .position = {3, 1 + phase_share(phase) / 2, 4},
               .velocity = -30.F * kUp,
               .properties = {.mass = 2, .restitution = 0.5F, .report_contacts = true}});
    lab.run(0.5F);
    ASSERT_EQ(lab.events.size(), 2) << phase;
    const Event& begin = lab.events[0];
    EXPECT_EQ(begin.a, floor);
    EXPECT_LT(glm::distance(begin.point, {3, 0, 4}), 0.002);
    EXPECT_LT(glm::distance(begin.normal, kUp), 1e-4);
    EXPECT_NEAR(begin.impulse, 2 * 30 * 1.5, 1) << phase;
    EXPECT_EQ(lab.events[1].kind, Kind::kContactEnd);
  }
}

TEST(Contact, ARestingBodyBeginsOnceAndOnlyIfItAsks) {
  Lab lab;
  lab.add_floor();
  lab.spawn({.shape = cube(1), .position = {5, 1, 0}});
  const BodyId box = lab.spawn({.shape = cube(1),
                                .position = kUp,
                                .velocity = {0, 0, 3},
                                .properties = {.report_contacts = true}});
  lab.run(5);
  EXPECT_EQ(lab.events.size(), 1);
  lab.apply_impulse(box, {.linear = 5.F * kUp});
  lab.run(0.2F);
  EXPECT_EQ(lab.count(Kind::kContactEnd), 1);
}

TEST(Bounds, ABodyThatFallsOffTheWorldIsRemovedWithAnEvent) {
  Lab lab({.bounds_min = Vec3(-10), .bounds_max = Vec3(10)});
  const BodyId ball = lab.spawn({.shape = Shape::sphere(0.1F)});
  lab.run(1.4F);
  EXPECT_TRUE(lab.contains(ball));
  lab.run(0.1F);
  EXPECT_FALSE(lab.contains(ball));
  EXPECT_EQ(lab.count(Kind::kLeftWorld), 1);
}

}  // namespace
}  // namespace tickwire::physics
