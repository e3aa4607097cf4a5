#include <numbers>

#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

TEST(Motion, AThrowFollowsItsParabola) {
  Lab lab;
  const BodyId ball = lab.spawn({.shape = Shape::sphere(0.1F),
                                 .velocity = {3, 10, 0},
                                 .properties = {.gravity_scale = 0.5F}});
  lab.run(2);
  EXPECT_LT(glm::distance(lab.position(ball), {6, 20 - kGravity, 0}), 1e-3);
}

TEST(Motion, DampingIsExponential) {
  Lab lab;
  lab.add_floor({.friction = 0, .rolling_friction = 0});
  for (const float height : {0.1F, 50.F}) {
    const BodyId ball = lab.spawn({.shape = Shape::sphere(0.1F),
                                   .position = height * kUp,
                                   .velocity = {4, 0, 0},
                                   .angular_velocity = 6.F * kUp,
                                   .properties = {.linear_damping = 0.5F, .angular_damping = 2}});
    lab.run(1);
    EXPECT_NEAR(lab.velocity(ball).x, 4 * std::exp(-0.5), 1e-3);
    EXPECT_NEAR(lab.state(ball).angular_velocity.y, 6 * std::exp(-2), 1e-3);
  }
}

TEST(Motion, AnImpulseAtAPointAlsoTurns) {
  Lab lab(kWeightless);
  const BodyId box =
      lab.spawn({.shape = cube(1), .position = {5, 0, 0}, .properties = {.mass = 2}});
  lab.apply_impulse(box, {.linear = {0, 4, 0}, .point = Vec3(5.5F, 0, 0)});
  EXPECT_EQ(lab.velocity(box), Vec3(0, 2, 0));
  EXPECT_NEAR(lab.state(box).angular_velocity.z, 0.5 * 4 / (2.0 / 6), 1e-4);
}

TEST(Motion, AForceLastsItsTime) {
  Lab lab(kWeightless);
  const BodyId box = lab.spawn({.shape = cube(1), .properties = {.mass = 2}});
  lab.run(1);
  lab.apply_force(box, {.linear = {6, 0, 0}, .angular = kUp}, 1.5F);
  lab.apply_force(box, {.linear = {0, 0, 120}});
  lab.run(2);
  EXPECT_LT(glm::distance(lab.velocity(box), {4.5F, 0, 1}), 1e-4);
  EXPECT_NEAR(lab.state(box).angular_velocity.y, 1.5 * 3, 1e-4);
}

TEST(Motion, LockedAxesHold) {
  Lab lab;
  lab.add_floor();
  lab.spawn({.shape = cube(2),
             .rotation = glm::angleAxis(0.6F, glm::normalize(Vec3(1, 0, 1))),
             .properties = kStatic});
  const BodyId flat = lab.spawn({.shape = Shape::box({1, 0.3F, 0.5F}),
                                 .position = {0.6F, 4, 0.3F},
                                 .velocity = {0, 0, 5},
                                 .properties = {.lock_position = {false, false, true},
                                                .lock_rotation = {true, true, false}}});
  lab.run(4);
  EXPECT_EQ(lab.position(flat).z, 0.3F);
  EXPECT_EQ(lab.state(flat).rotation.x, 0);
  EXPECT_EQ(lab.state(flat).rotation.y, 0);
  EXPECT_NE(lab.state(flat).rotation.z, 0);
}

TEST(Motion, ATumblingBodyKeepsItsEnergyAndMomentumAndFlips) {
  Lab lab(kWeightless);
  const BodyDef book{.shape = Shape::box({0.3F, 0.2F, 0.04F}),
                     .angular_velocity = {0.01F, 20, 0.01F}};
  const BodyId id = lab.spawn(book);
  const auto momentum = [&] {
    const BodyState now = lab.state(id);
    return now.rotation *
           (book.shape.inertia() * (glm::inverse(now.rotation) * now.angular_velocity));
  };
  const Vec3 first_momentum = momentum();
  const float first_energy = lab.energy(id, book, 0);
  bool flipped = false;
  lab.run(20, [&] { flipped |= (lab.state(id).rotation * kUp).y < -0.9F; });
  EXPECT_TRUE(flipped);
  EXPECT_NEAR(lab.energy(id, book, 0) / first_energy, 1, 2e-3);
  EXPECT_LT(glm::distance(momentum(), first_momentum), 0.01 * glm::length(first_momentum));
}

TEST(Motion, ATopStaysUpWhileItSpins) {
  Lab lab;
  lab.add_floor();
  const std::vector<Shape::Child> parts{{Shape::cylinder(0.1F, 0.02F), {}},
                                        {Shape::capsule(0.005F, 0.16F), {}}};
  const Quat tilt = glm::angleAxis(0.1F, Vec3(1, 0, 0));
  const BodyId top = lab.spawn({.shape = Shape::compound(parts),
                                .position = 0.081F * kUp,
                                .rotation = tilt,
                                .angular_velocity = tilt * (100.F * kUp)});
  lab.run(6, [&] { ASSERT_GT((lab.state(top).rotation * kUp).y, 0.98); });
}

TEST(Motion, ABodyTurnsAboutItsCentreOfMass) {
  Lab lab(kWeightless);
  const std::vector<Shape::Child> offset{{cube(1), {.position = {2, 0, 0}}}};
  const BodyId id = lab.spawn(
      {.shape = Shape::compound(offset), .angular_velocity = {0, 0, std::numbers::pi_v<float>}});
  lab.run(1);
  EXPECT_LT(glm::distance(lab.position(id), {4, 0, 0}), 1e-3);
}

TEST(Motion, ItsTypeCanChange) {
  Lab lab;
  lab.add_floor();
  const BodyId box = lab.spawn({.shape = cube(1), .position = 5.F * kUp, .properties = kStatic});
  lab.run(1);
  lab.set_properties(box, {});
  lab.run(0.5F);
  lab.set_properties(box, kKinematic);
  lab.run(0.1F);
  EXPECT_NEAR(lab.velocity(box).y, -kGravity / 2, 1e-3);
  lab.set_properties(box, {});
  lab.set_shape(box, Shape::sphere(1));
  lab.run(2);
  EXPECT_NEAR(lab.position(box).y, 1, 1e-3);
}

TEST(Motion, TheTickRateDoesNotChangeTheOutcome) {
  for (const int rate : {10, 30, 144, 500}) {
    World world({.tick_rate = rate});
    world.spawn({.shape = Shape::box({20, 1, 20}), .position = -0.5F * kUp, .properties = kStatic});
    const BodyId slab = world.spawn(
        {.shape = Shape::box({1, 0.2F, 1}), .position = 0.1F * kUp, .velocity = {5, 0, 0}});
    for (int tick = 0; tick < 3 * rate; ++tick) world.step();
    EXPECT_LT(glm::distance(world.state(slab).position, {25 / kGravity, 0.1F, 0}), 0.02) << rate;
  }
}

class Lift : public testing::Test {
 protected:
  void expect_after(float seconds, Vec3 position) {
    lab.run(seconds);
    EXPECT_LT(glm::distance(lab.position(lift), position), 1e-4);
  }

  Lab lab;
  BodyId lift = lab.spawn({.shape = Shape::box({2, 0.2F, 2}), .properties = kKinematic});
  Path path{.waypoints = {{.position = {0, 2, 0}, .wait = 1},
                          {.position = {4, 2, 0}},
                          {.position = {4, 2, 1}, .seconds = 3}},
            .speed = 2};
};

TEST_F(Lift, VisitsItsWaypointsOnceAndStops) {
  path.repeat = Path::Repeat::kOnce;
  lab.follow(lift, path);
  expect_after(0.5F, {0, 1, 0});
  EXPECT_NEAR(lab.velocity(lift).y, 2, 1e-3);
  expect_after(1.5F, {0, 2, 0});
  expect_after(1, {2, 2, 0});
  expect_after(2.5F, {4, 2, 0.5F});
  expect_after(5, {4, 2, 1});
  EXPECT_TRUE(lab.state(lift).asleep);
}

TEST_F(Lift, GoesThereAndBackWithoutDrift) {
  path.repeat = Path::Repeat::kBounce;
  lab.follow(lift, path);
  expect_after(7 + 3, {4, 2, 0});
  expect_after(20 * 11, {4, 2, 0});
}

TEST_F(Lift, MovesToAPoseWithItsLoad) {
  const BodyId crate = lab.spawn({.shape = cube(0.5F), .position = 0.35F * kUp});
  lab.run(2);
  const Quat turned = glm::angleAxis(1.F, kUp);
  lab.move_to(lift, {{0, 3, 0}, turned}, 4);
  expect_after(5, {0, 3, 0});
  EXPECT_EQ(lab.state(lift).rotation, turned);
  EXPECT_NEAR(lab.position(crate).y, 3.35, 1e-3);
  const float turn_in_flight = 0.25F * 2 * 0.75F / kGravity;  // The sudden stop tosses it.
  EXPECT_NEAR(glm::angle(lab.state(crate).rotation), 1 + turn_in_flight, 0.01);
}

}  // namespace
}  // namespace tickwire::physics
