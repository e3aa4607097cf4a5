#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

/// The height of the underside at the top of each bounce.
std::vector<float> peaks(const Shape& shape, float drop, float restitution, float seconds) {
  Lab lab;
  lab.add_floor();
  const float rest = -shape.min().y;
  const BodyId body = lab.spawn({.shape = shape,
                                 .position = (rest + drop) * kUp,
                                 .properties = {.restitution = restitution}});
  std::vector<float> found;
  float rising = 0;
  lab.run(seconds, [&] {
    if (rising > 0 && lab.velocity(body).y <= 0) found.push_back(lab.position(body).y - rest);
    rising = lab.velocity(body).y;
  });
  return found;
}

TEST(Bounce, LeavesAtItsShareOfTheSpeed) {
  for (const Shape& shape : {Shape::sphere(0.05F), cube(0.2F), Shape::capsule(0.05F, 0.3F),
                             Shape::cylinder(0.1F, 0.1F), hull_of_box(Vec3(0.2F))}) {
    for (const Shape& wall : {Shape::box({10, 0.02F, 10}), flat_mesh(10, 4)}) {
      for (const float restitution : {1.F, 0.5F}) {
        for (const float speed : {1.F, 30.F, 100.F}) {
          for (int phase = 0; phase < kPhases; ++phase) {
            SCOPED_TRACE(testing::Message()
                         << shape.radius() << " on " << wall.thickness() << ", " << restitution
                         << ", " << speed << " m/s, phase " << phase);
            Lab lab(kWeightless);
            lab.spawn({.shape = wall, .properties = kStatic});
            const float height = 0.02F - shape.min().y + speed * kTick * (1 + phase_share(phase));
            const BodyId body = lab.spawn({.shape = shape,
                                           .position = height * kUp,
                                           .velocity = -speed * kUp,
                                           .properties = {.restitution = restitution}});
            lab.run(0.2F);
            ASSERT_NEAR(lab.velocity(body).y / (restitution * speed), 1, 0.03);
          }
        }
      }
    }
  }
}

TEST(Bounce, RisesByTheSquareOfItsRestitution) {
  for (int phase = 0; phase < kPhases; ++phase) {
    const float drop = 0.9F + 0.07F * phase_share(phase);
    EXPECT_NEAR(peaks(Shape::sphere(0.1F), drop, 0.9F, 1.5F).at(0) / drop, 0.81, 0.01);
  }
  EXPECT_NEAR(peaks(Shape::sphere(0.11F), 2, 0.8F, 2).at(0), 1.28, 0.02);
}

TEST(Bounce, APerfectBallNeitherGainsNorDiesAway) {
  const std::vector<float> heights = peaks(Shape::sphere(0.1F), 0.9F, 1, 18);
  ASSERT_GE(heights.size(), 20);
  for (const float height : heights) {
    EXPECT_LE(height, 0.901);
    EXPECT_GT(height, 0.87);
  }
}

TEST(Bounce, AnImperfectBallComesToRest) {
  Lab lab;
  lab.add_floor();
  const BodyId ball = lab.spawn(
      {.shape = Shape::sphere(0.1F), .position = kUp, .properties = {.restitution = 0.8F}});
  lab.run(6);
  EXPECT_TRUE(lab.state(ball).asleep);
  EXPECT_NEAR(lab.position(ball).y, 0.1, 1e-3);
}

TEST(Bounce, TwoBallsFollowTheTextbook) {
  for (const float mass : {1.F, 10.F, 0.01F}) {
    for (const float restitution : {0.F, 0.5F, 1.F}) {
      Lab lab(kWeightless);
      const BodyId cue = lab.spawn({.shape = Shape::sphere(0.03F),
                                    .position = {-1, 0, 0},
                                    .velocity = {50, 0, 0},
                                    .properties = {.restitution = restitution}});
      const BodyId target =
          lab.spawn({.shape = Shape::sphere(0.03F), .properties = {.mass = mass}});
      lab.run(0.2F);
      EXPECT_NEAR(lab.velocity(cue).x, 50 * (1 - restitution * mass) / (1 + mass), 0.5);
      EXPECT_NEAR(lab.velocity(target).x, 50 * (1 + restitution) / (1 + mass), 0.5);
    }
  }
}

TEST(Bounce, ABlowPassesThroughARowOfTouchingBalls) {
  for (const float speed : {0.5F, 5.F, 30.F}) {
    Lab lab(kWeightless);
    std::vector<BodyId> row;
    for (const float x : {-0.3F, 0.F, 0.1F, 0.2F, 0.3F}) {
      row.push_back(lab.spawn({.shape = Shape::sphere(0.05F),
                               .position = {x, 0, 0},
                               .properties = {.restitution = 1}}));
    }
    lab.set_velocity(row.front(), {speed, 0, 0}, {});
    lab.run(1);
    for (const BodyId ball : row)
      EXPECT_NEAR(lab.velocity(ball).x / speed, ball == row.back() ? 1 : 0, 0.01) << speed;
  }
}

TEST(Bounce, ABatAddsItsOwnSpeed) {
  Lab lab(kWeightless);
  lab.spawn({.shape = Shape::box({0.05F, 1, 1}), .velocity = {20, 0, 0}, .properties = kKinematic});
  const BodyId ball = lab.spawn({.shape = Shape::sphere(0.04F),
                                 .position = {3, 0, 0},
                                 .velocity = {-30, 0, 0},
                                 .properties = {.restitution = 0.5F}});
  lab.run(0.3F);
  EXPECT_NEAR(lab.velocity(ball).x, 20 + 0.5 * 50, 0.5);
}

}  // namespace
}  // namespace tickwire::physics
