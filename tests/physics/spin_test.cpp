#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

constexpr Vec3 kAxisX{1, 0, 0};
constexpr Vec3 kAxisZ{0, 0, 1};

float angle_between(const Quat& a, const Quat& b) {
  const Quat turn = glm::inverse(a) * b;
  return 2 * std::atan2(glm::length(Vec3(turn.x, turn.y, turn.z)), std::abs(turn.w));
}

TEST(Turntable, ALoadThatFrictionCanHoldDoesNotCreep) {
  for (const Motion motion : {Motion::kKinematic, Motion::kDynamic}) {
    for (const auto& [spin, radius] : {std::pair{1.F, 2.F}, {-2.F, 0.8F}, {0.3F, 4.F}}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(motion) << " at " << spin);
      Lab lab;
      const BodyId table = lab.spawn({.shape = Shape::cylinder(5, 0.4F),
                                      .position = -0.2F * kUp,
                                      .angular_velocity = spin * kUp,
                                      .properties = {.motion = motion, .mass = 200}});
      if (motion == Motion::kDynamic) {
        lab.add_joint(
            {.type = JointType::kHinge, .a = table, .settings = {.motor = Motor{.speed = spin}}});
      }
      const BodyId crate = lab.spawn({.shape = cube(0.5F),
                                      .position = {radius, 0.25F, 0},
                                      .velocity = -spin * radius * kAxisZ,
                                      .angular_velocity = spin * kUp});
      lab.run(30);
      const Vec3 on_table = glm::inverse(lab.state(table).rotation) * lab.position(crate);
      EXPECT_NEAR(std::hypot(on_table.x, on_table.z), radius, 0.01);
      EXPECT_NEAR(on_table.z, 0, 0.02);
    }
  }
}

TEST(Gyroscope, PrecessesWithoutSagging) {
  for (const auto& [spin, degrees, arm] :
       {std::tuple{100.F, 60.F, 0.15F}, {250.F, 85.F, 0.1F}, {-80.F, 30.F, 0.08F}}) {
    SCOPED_TRACE(spin);
    constexpr float kRadius = 0.2F;
    const Quat tilt = glm::angleAxis(glm::radians(degrees), kAxisZ);
    Lab lab;
    const BodyId disc = lab.spawn({.shape = Shape::cylinder(kRadius, 0.04F),
                                   .position = tilt * (arm * kUp),
                                   .rotation = tilt,
                                   .angular_velocity = tilt * (spin * kUp)});
    lab.add_joint({.type = JointType::kBall, .a = disc});
    const float first_tilt = degrees;
    float turned = 0;
    Vec3 before = lab.position(disc);
    float widest_nod = 0;
    lab.run(10, [&] {
      const Vec3 now = lab.position(disc);
      const float nod = glm::degrees(std::acos(now.y / glm::length(now))) - first_tilt;
      widest_nod = std::max(widest_nod, std::abs(nod));
      turned += std::atan2(glm::cross(before, now).y, before.x * now.x + before.z * now.z);
      before = now;
    });
    EXPECT_LT(widest_nod, 2);
    const float precession = kGravity * arm / (kRadius * kRadius / 2 * spin);
    EXPECT_NEAR(turned / 10, precession, 0.05 * std::abs(precession));
  }
}

TEST(BallJoint, ItsTwistStopsAtItsLimitsHoweverItSwings) {
  for (const float swing : {0.F, 0.5F, 1.2F}) {
    for (const float torque : {-3.F, 3.F}) {
      Lab lab(kWeightless);
      const BodyId limb = lab.spawn({.shape = Shape::box({0.3F, 1, 0.3F}),
                                     .position = 0.5F * kUp,
                                     .properties = {.mass = 5, .angular_damping = 3}});
      lab.add_joint({.type = JointType::kBall,
                     .a = limb,
                     .settings = {.min_twist = -0.3F, .max_twist = 0.6F}});
      const Quat bent = glm::angleAxis(swing, kAxisX);
      lab.teleport(limb, {bent * (0.5F * kUp), bent});
      const auto twist = [&] {
        return 2 * std::atan(lab.state(limb).rotation.y / lab.state(limb).rotation.w);
      };
      lab.run(1, [&] {
        lab.apply_force(limb, {.angular = lab.state(limb).rotation * (torque * kUp)});
        ASSERT_NEAR(twist(), 0.15, 0.46);
      });
      EXPECT_NEAR(twist(), torque > 0 ? 0.6 : -0.3, 0.005) << swing;
    }
  }
}

class Shoulder : public testing::Test {
 protected:
  Lab lab;
  BodyId arm = lab.spawn(
      {.shape = Shape::box({1, 0.1F, 0.1F}), .position = 0.5F * kAxisX, .properties = {.mass = 4}});
  JointId joint = lab.add_joint({.type = JointType::kBall, .a = arm, .axis = kAxisX});
};

TEST_F(Shoulder, GoesToItsPoseAndSleepsThere) {
  const Quat pose = glm::angleAxis(2.F, glm::normalize(Vec3(1, 2, 3)));
  lab.set_joint(joint, {.motor = Motor{.speed = 2, .max_force = 100, .pose = pose}});
  lab.run(0.25F);
  EXPECT_GT(angle_between(lab.state(arm).rotation, pose), 1);
  lab.run(3);
  EXPECT_LT(angle_between(lab.state(arm).rotation, pose), 0.005);
  EXPECT_TRUE(lab.state(arm).asleep);
}

TEST_F(Shoulder, ItsMotorStopsAtTheTwistLimit) {
  lab.set_joint(joint, {.max_twist = 0.5F,
                        .motor = Motor{.max_force = 40, .pose = glm::angleAxis(1.F, kAxisX)}});
  lab.run(2);
  EXPECT_LT(angle_between(lab.state(arm).rotation, glm::angleAxis(0.5F, kAxisX)), 0.03);
}

TEST_F(Shoulder, HoldsItsArmOutOnlyIfItIsStrongEnough) {
  const float needed = 4 * kGravity / 2;
  lab.set_joint(joint, {.motor = Motor{.max_force = 1.1F * needed}});
  lab.run(2);
  EXPECT_NEAR(lab.position(arm).y, 0, 0.002);
  EXPECT_NEAR(lab.state(joint).torque, needed, 0.02 * needed);
  lab.set_joint(joint, {.motor = Motor{.max_force = 0.9F * needed}});
  lab.run(1);
  EXPECT_LT(lab.position(arm).y, -0.15);
}

TEST(BallJoint, AChainOfMotorsKeepsItsShapeThroughAFall) {
  Lab lab;
  lab.add_floor();
  std::vector<BodyId> parts;
  for (const Vec3 place : {Vec3(0, 2, 0), Vec3(0.5F, 2, 0), Vec3(0.5F, 2.5F, 0),
                           Vec3(0.5F, 2.5F, 0.5F), Vec3(1, 2.5F, 0.5F)}) {
    parts.push_back(lab.spawn(
        {.shape = cube(0.4F), .position = place, .properties = {.mass = 2 + 6 * place.x}}));
    if (parts.size() == 1) continue;
    const BodyId parent = parts.end()[-2];
    lab.add_joint({.type = JointType::kBall,
                   .a = parent,
                   .b = parts.back(),
                   .anchor = (place + lab.position(parent)) / 2.F,
                   .settings = {.motor = Motor{.max_force = 500}}});
  }
  lab.run(6);
  for (const BodyId part : parts) {
    EXPECT_LT(angle_between(lab.state(part).rotation, lab.state(parts[0]).rotation), 0.01);
    EXPECT_TRUE(lab.state(part).asleep);
  }
}

}  // namespace
}  // namespace tickwire::physics
