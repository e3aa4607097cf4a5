#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

constexpr std::array kSpeeds{1.F, 5.F, 20.F, 40.F, 200.F, 1000.F};
const Quat kAskew = glm::angleAxis(0.7F, glm::normalize(Vec3(1, 2, 3)));

TEST(Tunnelling, ABallNeverPassesAShelfAndIsNotSlowedOnTheWay) {
  for (const Motion motion : {Motion::kStatic, Motion::kKinematic, Motion::kDynamic}) {
    for (const float speed : kSpeeds) {
      for (int phase = 0; phase < kPhases; ++phase) {
        SCOPED_TRACE(testing::Message()
                     << static_cast<int>(motion) << ", " << speed << " m/s, phase " << phase);
        Lab lab;
        const float rising = motion == Motion::kStatic ? 0 : 3;
        const BodyId shelf = lab.spawn({.shape = Shape::box({2, 0.02F, 2}),
                                        .velocity = rising * kUp,
                                        .properties = {.motion = motion, .mass = 20}});
        const float height = 0.03F + (speed + rising) * kTick * (2 + phase_share(phase));
        const BodyId ball = lab.spawn(
            {.shape = Shape::sphere(0.01F), .position = height * kUp, .velocity = -speed * kUp});
        lab.tick();
        ASSERT_NEAR(lab.velocity(ball).y, -speed - kGravity * kTick, 1e-3);
        lab.run(0.5F, [&] { ASSERT_GT(lab.position(ball).y - lab.position(shelf).y, 0.01F); });
      }
    }
  }
}

TEST(Tunnelling, NoShapePassesAThinWall) {
  const std::vector<float> level(81, 0.F);
  const std::vector<NamedShape> walls{{"box", Shape::box({400, 0.01F, 400})},
                                      {"hull", hull_of_box({400, 0.01F, 400})},
                                      {"mesh", flat_mesh(400, 8)},
                                      {"heightfield", Shape::heightfield(9, 9, level, 50)}};
  for (const auto& [wall_name, wall] : walls) {
    for (const auto& [name, shape] : solids(0.05F)) {
      for (const float speed : {5.F, 40.F, 1000.F}) {
        for (int phase = 0; phase < kPhases; ++phase) {
          SCOPED_TRACE(testing::Message()
                       << name << " at " << wall_name << ", " << speed << " m/s, phase " << phase);
          Lab lab;
          lab.spawn({.shape = wall, .properties = kStatic});
          const BodyId shot =
              lab.spawn({.shape = shape,
                         .position = (0.1F + speed * kTick * phase_share(phase)) * kUp,
                         .rotation = kAskew,
                         .velocity = -speed * kUp});
          lab.run(0.2F, [&] { ASSERT_GT(lab.position(shot).y, 0); });
        }
      }
    }
  }
}

TEST(Tunnelling, NothingSlipsThroughTheSeamOfTwoHugeTriangles) {
  for (const auto& [name, shape] : solids(0.02F)) {
    for (int phase = 0; phase < 10 * kPhases; ++phase) {
      Lab lab(kWeightless);
      lab.spawn({.shape = flat_mesh(1000, 1), .rotation = kAskew, .properties = kStatic});
      const Vec3 up = kAskew * kUp;
      const BodyId shot =
          lab.spawn({.shape = shape,
                     .position = (0.05F + phase_share(phase)) * up,
                     .rotation = glm::angleAxis(static_cast<float>(phase), Vec3(0.6F, 0, 0.8F)),
                     .velocity = -1000.F * up,
                     .properties = {.restitution = phase_share(phase % kPhases)}});
      lab.run(0.1F);
      const Vec3 centre = lab.position(shot) + lab.state(shot).rotation * shape.centre_of_mass();
      ASSERT_GT(glm::dot(centre, up), 0) << name << ", phase " << phase;
    }
  }
}

TEST(Tunnelling, FastBodiesMeetEachOther) {
  for (const auto& [name, shape] : solids(0.05F)) {
    for (const float speed : {20.F, 500.F}) {
      for (int phase = 0; phase < kPhases; ++phase) {
        SCOPED_TRACE(testing::Message() << name << ", " << speed << " m/s, phase " << phase);
        Lab lab(kWeightless);
        const Vec3 start(0.1F + speed * kTick * phase_share(phase), 0, 0);
        const BodyId left =
            lab.spawn({.shape = shape, .position = -start, .velocity = {speed, 0, 0}});
        const BodyId right =
            lab.spawn({.shape = shape, .position = start, .velocity = {-speed, 0, 0}});
        lab.run(3 * kTick);
        ASSERT_LT(lab.velocity(left).x, 0.6F * speed);
        ASSERT_NEAR(lab.velocity(left).x, -lab.velocity(right).x, 1e-3F * speed);
      }
    }
  }
}

TEST(Tunnelling, AFastPlateCarriesASleepingBall) {
  for (int phase = 0; phase < kPhases; ++phase) {
    Lab lab(kWeightless);
    const BodyId ball =
        lab.spawn({.shape = Shape::sphere(0.01F), .position = (5 + 5 * phase_share(phase)) * kUp});
    const BodyId plate = lab.spawn({.shape = Shape::box({1, 0.02F, 1}), .properties = kKinematic});
    lab.run(1);
    ASSERT_TRUE(lab.state(ball).asleep);
    lab.set_velocity(plate, 300.F * kUp, {});
    lab.run(0.2F, [&] { ASSERT_GT(lab.position(ball).y, lab.position(plate).y); });
  }
}

TEST(Tunnelling, ABouncingBulletStaysInItsBox) {
  for (const auto& [name, shape] : solids(0.04F)) {
    SCOPED_TRACE(name);
    Lab lab;
    for (int axis = 0; axis < 6; ++axis) {
      Vec3 size(1.1F);
      Vec3 position(0);
      size[axis / 2] = 0.01F;
      position[axis / 2] = axis % 2 == 0 ? 0.5F : -0.5F;
      lab.spawn({.shape = Shape::box(size), .position = position, .properties = kStatic});
    }
    const BodyId shot =
        lab.spawn({.shape = shape, .velocity = {700, 310, 450}, .properties = {.restitution = 1}});
    lab.run(
        5, [&] { ASSERT_TRUE(glm::all(glm::lessThan(glm::abs(lab.position(shot)), Vec3(0.5F)))); });
  }
}

TEST(Tunnelling, AWhirlingBladeHitsWhatItSweeps) {
  Lab lab(kWeightless);
  lab.spawn({.shape = Shape::box({4, 0.2F, 0.02F}),
             .angular_velocity = 40.F * kUp,
             .properties = kKinematic});
  const BodyId ball = lab.spawn({.shape = Shape::sphere(0.02F), .position = {1, 0, -1.2F}});
  lab.run(3 * kTick);
  EXPECT_GT(lab.speed(ball), 40);
}

TEST(NearMiss, IsNotDeflected) {
  for (const auto& [obstacle_name, obstacle] : solids(1)) {
    for (const auto& [name, shape] : solids(0.1F)) {
      for (const float speed : {3.F, 40.F, 1000.F}) {
        for (int phase = 0; phase < kPhases; phase += 3) {
          SCOPED_TRACE(testing::Message() << name << " past " << obstacle_name << ", " << speed
                                          << " m/s, phase " << phase);
          Lab lab(kWeightless);
          lab.spawn({.shape = obstacle, .properties = kStatic});
          const Vec3 start(-1 - speed * kTick * phase_share(phase),
                           obstacle.max().y - shape.min().y + 0.002F, 0);
          const BodyId shot =
              lab.spawn({.shape = shape, .position = start, .velocity = {speed, 0, 0}});
          lab.run(2 / speed + 3 * kTick);
          ASSERT_LT(glm::distance(lab.velocity(shot), {speed, 0, 0}), 1e-4F * speed);
          ASSERT_NEAR(lab.position(shot).y, start.y, 1e-4);
        }
      }
    }
  }
}

TEST(NearMiss, AMaskedWallIsNoWall) {
  Lab lab(kWeightless);
  lab.spawn({.shape = cube(1), .properties = {.motion = Motion::kStatic, .layer = 2}});
  const BodyId shot = lab.spawn({.shape = Shape::sphere(0.1F),
                                 .position = {-5, 0, 0},
                                 .velocity = {200, 0, 0},
                                 .properties = {.mask = ~2U}});
  lab.run(0.1F);
  EXPECT_EQ(lab.velocity(shot), Vec3(200, 0, 0));
  EXPECT_NEAR(lab.position(shot).x, 15, 1e-3);
}

}  // namespace
}  // namespace tickwire::physics
