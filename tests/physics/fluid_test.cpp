#include <numbers>

#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

constexpr float kWater = 1000;
constexpr float kHalfCircle = std::numbers::pi_v<float>;

/// The surface is at height zero, unless `top` moves it.
BodyId add_water(Lab& lab, Fluid fluid = {}, Vec3 size = {400, 100, 400}, Vec3 top = Vec3(0)) {
  return lab.spawn({.shape = Shape::box(size),
                    .position = top - kUp * size.y / 2.F,
                    .properties = {.motion = Motion::kStatic, .trigger = true, .fluid = fluid}});
}

BodyId add_raft(Lab& lab, float mass, Vec3 position = Vec3(0), Quat rotation = kNoRotation) {
  return lab.spawn({.shape = Shape::box({2, 0.4F, 2}),
                    .position = position,
                    .rotation = rotation,
                    .properties = {.mass = mass}});
}

float uprightness(const Lab& lab, BodyId id) { return (lab.state(id).rotation * kUp).y; }

TEST(Fluid, ABoxFloatsAsDeepAsItIsDenseAndSleeps) {
  for (const float density : {0.0005F, 0.01F, 0.1F, 0.5F, 0.9F}) {
    Lab lab;
    add_water(lab);
    const BodyId raft = add_raft(lab, 1.6F * kWater * density, kUp);
    lab.run(15);
    EXPECT_NEAR(lab.position(raft).y, 0.2 - 0.4 * density, 0.002) << density;
    EXPECT_TRUE(lab.state(raft).asleep) << density;
  }
}

/// Measures a convex body with a grid of upright rays.
std::pair<float, float> volume_and_wet_volume(const Shape& shape, const Pose& pose) {
  constexpr int kAcross = 50;
  World world;
  world.spawn({.shape = shape, .position = pose.position, .rotation = pose.rotation});
  const float reach = shape.radius();
  const float cell = 2 * reach / kAcross;
  std::pair<float, float> volumes{0, 0};
  for (int column = 0; column < kAcross * kAcross; ++column) {
    const Vec3 middle =
        pose.position + Vec3(column % kAcross, 0, column / kAcross) * cell - Vec3(reach, 0, reach);
    const auto top = world.ray(middle + 2 * reach * kUp, middle - 2 * reach * kUp);
    const auto bottom = world.ray(middle - 2 * reach * kUp, middle + 2 * reach * kUp);
    if (!top || !bottom) continue;
    volumes.first += (top->point.y - bottom->point.y) * cell * cell;
    volumes.second += (std::min(top->point.y, 0.F) - std::min(bottom->point.y, 0.F)) * cell * cell;
  }
  return volumes;
}

TEST(Fluid, EveryConvexShapeDisplacesItsOwnWeight) {
  for (const auto& [name, shape] : solids(1)) {
    if (name == "compound") continue;
    const Quat askew = glm::angleAxis(1.F, glm::normalize(Vec3(1, 2, 3)));
    const float volume = volume_and_wet_volume(shape, {.rotation = askew}).first;
    for (const float density : {0.15F, 0.7F}) {
      for (const bool turns : {false, true}) {
        Lab lab;
        add_water(lab);
        const BodyId id = lab.spawn({.shape = shape,
                                     .rotation = askew,
                                     .properties = {.mass = kWater * volume * density,
                                                    .lock_rotation = glm::bvec3(!turns)}});
        lab.run(30);
        const BodyState rest = lab.state(id);
        const auto [whole, wet] = volume_and_wet_volume(shape, {rest.position, rest.rotation});
        EXPECT_NEAR(wet / whole, density, 0.015) << name << turns;
        EXPECT_TRUE(rest.asleep) << name << density << turns;
      }
    }
  }
}

TEST(Fluid, ThingsOfAnySizeAndWeightComeToRest) {
  for (const float size : {0.05F, 1.F, 6.F}) {
    for (const float density : {1.F, 30.F}) {
      for (const auto& [name, shape] : solids(size)) {
        Lab lab;
        add_water(lab);
        const BodyId id = lab.spawn({.shape = shape,
                                     .position = kUp * (size + 2),
                                     .angular_velocity = Vec3(1, 2, 3) / size,
                                     .properties = {.mass = density * size * size * size}});
        lab.run(30 * std::max(size, 1.F));  // A drift dies down in a time that grows with size.
        EXPECT_TRUE(lab.state(id).asleep) << name << " " << size << " " << density;
        EXPECT_LT(std::abs(lab.position(id).y), shape.radius()) << name;
      }
    }
  }
}

TEST(Fluid, ARaftRightsItself) {
  for (const float mass : {1.F, 50.F, 800.F}) {
    Lab lab;
    add_water(lab);
    const BodyId raft =
        add_raft(lab, mass, Vec3(0), glm::angleAxis(1.1F, glm::normalize(Vec3(1, 0, 0.4F))));
    lab.run(15);
    EXPECT_GT(std::abs(uprightness(lab, raft)), 0.9999) << mass;
  }
}

TEST(Fluid, ALightRaftCarriesAHeavyLoad) {
  Lab lab;
  add_water(lab);
  const BodyId raft = add_raft(lab, 40);
  const BodyId load = lab.spawn(
      {.shape = Shape::box({1, 0.2F, 1}), .position = 0.3F * kUp, .properties = {.mass = 760}});
  lab.run(15);
  EXPECT_NEAR(lab.position(raft).y, 0, 0.005);
  EXPECT_NEAR(lab.position(load).y, 0.3, 0.01);
}

TEST(Fluid, ARaftSinksUnderACharacterByItsWeight) {
  Lab lab;
  add_water(lab);
  const BodyId raft = add_raft(lab, 330);
  const BodyId rider = lab.spawn({.shape = Shape::capsule(0.4F, 1.8F),
                                  .position = 1.2F * kUp,
                                  .properties = {.motion = Motion::kKinematic, .mass = 70}});
  lab.set_mover(rider, CharacterSettings{});
  lab.run(10);
  EXPECT_NEAR(lab.position(raft).y, 0.1, 0.003);
  EXPECT_NEAR(lab.position(rider).y, 1.2, 0.03);
}

TEST(Fluid, PontoonsEachBearTheirShare) {
  const Shape pontoon = Shape::box({0.5F, 0.4F, 4});
  const std::vector<Shape::Child> pontoons{{pontoon, {.position = {-1, 0, 0}}},
                                           {pontoon, {.position = {1, 0, 0}}}};
  Lab lab;
  add_water(lab);
  const BodyId boat = lab.spawn({.shape = Shape::compound(pontoons),
                                 .properties = {.mass = 800, .centre_of_mass = Vec3(0.2F, 0, 0)}});
  lab.run(15);
  // The heel is the moment of the weight over the waterplane's second moment.
  EXPECT_NEAR(lab.position(boat).y, 0, 0.003);
  EXPECT_NEAR((lab.state(boat).rotation * kUp).x, 800 * 0.2 / (kWater * 4 * (1 + 0.25 / 12) - 80),
              0.002);
}

TEST(Fluid, ItBobsWithThePeriodOfItsWaterplane) {
  Lab lab;
  add_water(lab, {.drag = 0});
  const BodyId raft = add_raft(lab, 800, 0.1F * kUp);
  int ticks = 0;
  for (int crossings = 0; crossings < 4 && ticks < 600; ++ticks) {
    const bool was_high = lab.position(raft).y > 0;
    lab.tick();
    crossings += static_cast<int>(was_high != (lab.position(raft).y > 0));
  }
  const float period = 2 * kHalfCircle * std::sqrt(800 / (kWater * kGravity * 4));
  EXPECT_NEAR(static_cast<float>(ticks) * kTick, 1.75F * period, 0.05 * period);
}

TEST(Fluid, AStoneSinksAtItsTerminalSpeed) {
  for (const float drag : {1.F, 4.F}) {
    Lab lab;
    add_water(lab, {.drag = drag});
    const BodyId stone = lab.spawn({.shape = cube(0.2F), .properties = {.mass = 20}});
    lab.run(5);
    const float terminal = std::sqrt(2 * (20 - 8) * kGravity / (kWater * drag * 0.04F));
    EXPECT_NEAR(lab.velocity(stone).y, -terminal, 0.01 * terminal);
  }
}

TEST(Fluid, ALightBallRisesGentlyAndStaysOnTheSurface) {
  for (const float mass : {0.001F, 0.1F, 5.F}) {
    Lab lab;
    add_water(lab);
    const BodyId ball = lab.spawn(
        {.shape = Shape::sphere(0.25F), .position = -5.F * kUp, .properties = {.mass = mass}});
    lab.run(10, [&] {
      ASSERT_LT(lab.speed(ball), 1.1F * std::sqrt(4 * 0.25F * kGravity)) << mass;
      ASSERT_LT(lab.position(ball).y, 0.75) << mass;
    });
    EXPECT_TRUE(lab.state(ball).asleep) << mass;
  }
}

TEST(Fluid, AMooredBuoyPullsWithAllItsLift) {
  Lab lab;
  add_water(lab);
  const BodyId buoy =
      lab.spawn({.shape = Shape::sphere(0.25F), .position = -2.F * kUp, .properties = {.mass = 2}});
  const JointId rope = lab.add_joint(
      {.type = JointType::kDistance, .a = buoy, .anchor = -2.F * kUp, .anchor_b = -4.F * kUp});
  lab.run(5);
  const float lift = (kWater * 4 * kHalfCircle / (3 * 64) - 2) * kGravity;
  EXPECT_NEAR(lab.state(rope).force, lift, 0.02 * lift);
  EXPECT_NEAR(lab.position(buoy).y, -2, 0.03);
}

TEST(Fluid, ACurrentCarriesThingsAtItsSpeed) {
  Lab lab;
  const BodyId river = add_water(lab, {.current = {2, 0, 0}});
  lab.teleport(river, {lab.position(river), glm::angleAxis(kHalfCircle / 2, kUp)});
  const BodyId log = lab.spawn({.shape = Shape::capsule(0.2F, 1), .properties = {.mass = 50}});
  lab.run(20);
  EXPECT_LT(glm::distance(lab.velocity(log), Vec3(0, 0, -2)), 0.01);
}

TEST(Fluid, SeamsAndOverlapsChangeNothing) {
  for (const float width : {10.F, 10.5F, 30.F}) {
    Lab lab;
    for (const float x : {-5.F, 5.F}) add_water(lab, {}, {width, 5, 10}, {x, 0, 0});
    const BodyId raft = add_raft(lab, 800, {0.3F, 0.1F, 0});
    lab.run(10);
    EXPECT_NEAR(lab.position(raft).y, 0, 0.003) << width;
    EXPECT_GT(uprightness(lab, raft), width == 10.5F ? 0.999 : 0.99999) << width;
  }
}

TEST(Fluid, APoolMayHaveAnySolidShape) {
  const std::vector<Shape::Child> basins{{Shape::box({8, 8, 4}), {.position = {0, 0, 2}}},
                                         {Shape::box({8, 8, 4}), {.position = {0, 0, -2}}}};
  for (const Shape& shape : {Shape::cylinder(4, 8), hull_of_box(Vec3(8)), Shape::compound(basins),
                             Shape::sphere(4), Shape::capsule(2, 8)}) {
    Lab lab;
    lab.spawn({.shape = shape,
               .position = -4.F * kUp,
               .properties = {.motion = Motion::kStatic, .trigger = true, .fluid = Fluid{}}});
    const BodyId raft = add_raft(lab, 800, 0.1F * kUp);
    const BodyId beside = add_raft(lab, 800, {6, 0, 0});
    lab.run(3);
    EXPECT_NEAR(lab.position(raft).y, 0, 0.005);
    EXPECT_NEAR(lab.velocity(beside).y, -3 * kGravity, 0.01);
  }
}

TEST(Fluid, ABodyRestsBetweenTwoLayers) {
  Lab lab;
  add_water(lab);
  add_water(lab, {.density = 600}, {20, 2, 20}, 2.F * kUp);
  const BodyId raft = add_raft(lab, 1.6F * 900, kUp);
  lab.run(30);
  EXPECT_NEAR(lab.position(raft).y, -0.1, 0.005);
}

class SleepingRaft : public testing::Test {
 protected:
  void SetUp() override {
    lab.run(3);
    ASSERT_TRUE(lab.state(raft).asleep);
  }

  Lab lab;
  BodyId water = add_water(lab);
  BodyId raft = add_raft(lab, 800);
};

TEST_F(SleepingRaft, RisesWithTheTide) {
  lab.set_properties(water, {.motion = Motion::kKinematic, .trigger = true, .fluid = Fluid{}});
  lab.run(3);
  lab.move_to(water, {lab.position(water) + kUp}, 5);
  lab.run(10);
  EXPECT_NEAR(lab.position(raft).y, 1, 0.003);
}

TEST_F(SleepingRaft, FallsWhenTheWaterGoes) {
  lab.remove(water);
  lab.run(1);
  EXPECT_NEAR(lab.velocity(raft).y, -kGravity, 0.01);
}

TEST_F(SleepingRaft, DoesNotDipWhenItIsTouched) {
  lab.spawn(
      {.shape = Shape::sphere(0.1F), .position = {0, 0.5F, 0}, .properties = {.mass = 0.01F}});
  lab.run(1, [&] { ASSERT_LT(lab.speed(raft), 0.01); });
}

TEST(Fluid, ARestoredWorldRepeatsItsBits) {
  Lab lab;
  const BodyId water = add_water(lab, {.current = {0.3F, 0, 0}});
  for (float x = 0; const auto& [name, shape] : solids(1)) {
    lab.spawn({.shape = shape, .position = {x, x, 0}, .properties = {.mass = 60}});
    x += 0.9F;
  }
  lab.run(1);
  SavedWorld saved;
  lab.save(saved);
  lab.run(2);
  const std::uint64_t hash = lab.hash();
  lab.remove(water);
  lab.restore(saved);
  lab.run(2);
  EXPECT_EQ(lab.hash(), hash);
}

}  // namespace
}  // namespace tickwire::physics
