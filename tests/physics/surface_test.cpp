#include "tests/physics/lab.hpp"

// These cover belts, the materials of a compound's children, and a moved centre of mass.
namespace tickwire::physics {
namespace {

const Shape kTile = Shape::box({1, 0.2F, 1});

/// Measures the friction between bodies of these two values, on whichever solver the lab has.
float combined(float first, float second) {
  Lab lab;
  lab.add_floor({.friction = first});
  const BodyId tile = lab.spawn({.shape = kTile,
                                 .position = 0.1F * kUp,
                                 .velocity = {20, 0, 0},
                                 .properties = {.friction = second}});
  lab.run(1);
  return (20 - lab.velocity(tile).x) / kGravity;
}

TEST(Belt, FrictionBringsItsLoadUpToSpeed) {
  Lab lab;
  const BodyId belt = lab.add_floor({.surface_velocity = {3, 0, 0}});
  lab.teleport(belt, {lab.position(belt), glm::angleAxis(glm::radians(90.F), kUp)});
  const BodyId tile = lab.spawn({.shape = kTile, .position = 0.1F * kUp});
  lab.run(0.5F);
  EXPECT_NEAR(lab.velocity(tile).z, -combined(0.5F, 0.5F) * kGravity / 2, 0.1);
  lab.run(2);
  EXPECT_LT(glm::distance(lab.velocity(tile), Vec3(0, 0, -3)), 0.03);
  EXPECT_EQ(lab.position(belt), Vec3(0, -0.5F, 0));
}

TEST(Belt, WakesItsLoadAndKeepsItAwakeUntilItStops) {
  Lab lab;
  const BodyId belt = lab.add_floor();
  const BodyId tile = lab.spawn({.shape = kTile, .position = 0.1F * kUp});
  lab.run(2);
  ASSERT_TRUE(lab.state(tile).asleep);
  lab.set_properties(belt, {.motion = Motion::kStatic, .surface_velocity = {0.002F, 0, 0}});
  lab.run(20);
  EXPECT_NEAR(lab.position(tile).x, 0.04, 0.004);
  lab.set_properties(belt, kStatic);
  lab.run(2);
  EXPECT_TRUE(lab.state(tile).asleep);
}

TEST(Belt, CarriesALoadUpASlope) {
  Lab lab;
  const Quat slope = glm::angleAxis(0.3F, Vec3(0, 0, 1));
  const BodyId belt = lab.add_floor({.friction = 1, .surface_velocity = {1, 0, 0}});
  lab.teleport(belt, {slope * (-0.5F * kUp), slope});
  const BodyId tile =
      lab.spawn({.shape = kTile, .position = slope * (0.1F * kUp), .rotation = slope});
  lab.run(3);
  EXPECT_LT(glm::distance(lab.velocity(tile), slope * Vec3(1, 0, 0)), 0.01);
}

TEST(Belt, ALooseOneDrivesItselfAlongLikeATread) {
  Lab lab;
  lab.add_floor();
  const BodyId tread = lab.spawn(
      {.shape = kTile, .position = 0.1F * kUp, .properties = {.surface_velocity = {2, 0, 0}}});
  lab.run(2);
  EXPECT_NEAR(lab.velocity(tread).x, -2, 0.01);
}

TEST(Belt, CarriesACharacterWhoCanWalkAgainstIt) {
  for (const Motion motion : {Motion::kStatic, Motion::kDynamic}) {
    Lab lab;
    lab.spawn({.shape = Shape::box({40, 1, 40}),
               .position = -0.5F * kUp,
               .properties = {.motion = motion,
                              .mass = 1000,
                              .lock_position = glm::bvec3(true),
                              .lock_rotation = glm::bvec3(true),
                              .surface_velocity = {2, 0, 0}}});
    const BodyId walker = lab.spawn({.shape = Shape::capsule(0.4F, 1.8F),
                                     .position = 0.91F * kUp,
                                     .properties = {.motion = Motion::kKinematic, .mass = 70}});
    lab.set_mover(walker, CharacterSettings{});
    lab.run(3);
    EXPECT_NEAR(lab.velocity(walker).x, 2, 0.01);
    lab.steer(walker, {.move = {-1, 0}});
    lab.run(1);
    EXPECT_NEAR(lab.velocity(walker).x, 2 - 5, 0.01);
  }
}

BodyId add_small_car(Lab& lab, Vec3 position, std::optional<Vec3> centre = {}) {
  const BodyId car = lab.spawn({.shape = Shape::box({1.8F, 0.8F, 4}),
                                .position = position + kUp,
                                .properties = {.mass = 1000, .centre_of_mass = centre}});
  lab.set_mover(car, VehicleSettings{});
  return car;
}

TEST(Belt, CarriesAParkedVehicleWithoutTurningItsWheels) {
  for (const Vec3 run : {Vec3(1, 0, 0), Vec3(0, 0, 1)}) {
    Lab lab;
    lab.add_floor({.surface_velocity = run});
    const BodyId car = add_small_car(lab, Vec3(0));
    lab.run(4);
    const float steering = lab.wheels(car)[0].steering;
    lab.run(1);
    EXPECT_LT(glm::distance(lab.velocity(car), run), 0.01);
    EXPECT_NEAR(lab.wheels(car)[0].steering, steering, 0.03);
  }
}

/// Its top is at height zero, with ice where x is below zero.
BodyId add_half_icy_floor(Lab& lab, const Shape& half, float top) {
  const std::vector<Shape::Child> halves{
      {half, {.position = {-half.max().x, -top, 0}}, {.friction = 0}},
      {half, {.position = {half.max().x, -top, 0}}}};
  return lab.spawn({.shape = Shape::compound(halves), .properties = kStatic});
}

TEST(ChildMaterial, EachChildOfAFloorHasItsOwnFriction) {
  for (const auto& [half, top] :
       {std::pair(Shape::box({100, 1, 100}), 0.5F), std::pair(flat_mesh(16, 1), 0.F)}) {
    Lab lab;
    add_half_icy_floor(lab, half, top);
    const auto slide = [&](float x) {
      return lab.spawn({.shape = Shape::sphere(0.5F),
                        .position = {x, 0.5F, -3},
                        .velocity = {0, 0, 3},
                        .properties = {.lock_rotation = glm::bvec3(true)}});
    };
    const BodyId on_ice = slide(-2);
    const BodyId on_stone = slide(2);
    lab.run(2);
    EXPECT_NEAR(lab.velocity(on_ice).z, 3, 0.01);
    EXPECT_NEAR(lab.position(on_stone).z + 3, 9 / (2 * combined(0.5F, 0.5F) * kGravity), 0.06)
        << top;
  }
}

TEST(ChildMaterial, TwoChildrenOnOnePlaneEachRubByTheirLoad) {
  const std::vector<Shape::Child> runners{{kTile, {.position = {-2, 0, 0}}, {.friction = 0}},
                                          {kTile, {.position = {2, 0, 0}}}};
  Lab lab;
  lab.add_floor();
  const BodyId sled = lab.spawn(
      {.shape = Shape::compound(runners), .position = 0.1F * kUp, .velocity = {-5, 0, 0}});
  lab.run(1);
  const float loss = combined(0.5F, 0.5F) * kGravity / 2;
  EXPECT_NEAR(lab.velocity(sled).x, loss - 5, 0.08 * loss);
}

TEST(ChildMaterial, AChildBouncesAndHandsItsMaterialDown) {
  const std::vector<Shape::Child> pads{{cube(1), {.position = {0, 0, 0}}},
                                       {cube(1), {.position = {2, 0, 0}}, {.restitution = 0}}};
  const std::vector<Shape::Child> all{{Shape::compound(pads), {}, {.restitution = 1}},
                                      {cube(1), {.position = {4, 0, 0}}}};
  for (const float x : {0.F, 2.F, 4.F}) {
    Lab lab(kWeightless);
    lab.spawn({.shape = Shape::compound(all), .properties = kStatic});
    // By Bullet's rule the ball needs a restitution too.
    const float own = combined(0.25F, 0.25F) < 0.1F ? 1 : 0;
    const BodyId ball = lab.spawn({.shape = Shape::sphere(0.2F),
                                   .position = {x, 1.499F, 0},
                                   .velocity = {0, -3, 0},
                                   .properties = {.restitution = own}});
    lab.run(0.6F);
    EXPECT_NEAR(lab.velocity(ball).y, x == 0 ? 3 : 0, 0.05) << x;
  }
}

TEST(ChildMaterial, TyresFeelIt) {
  Lab lab;
  add_half_icy_floor(lab, Shape::box({100, 1, 100}), 0.5F);
  const BodyId on_ice = add_small_car(lab, {-20, 0, 0});
  const BodyId on_stone = add_small_car(lab, {20, 0, 0});
  for (const BodyId car : {on_ice, on_stone}) lab.steer(car, {.move = {0, -1}});
  lab.run(2);
  EXPECT_LT(lab.speed(on_ice), 0.05);
  EXPECT_GT(lab.speed(on_stone), 5);
}

TEST(CentreOfMass, AFreeBodyTurnsAboutIt) {
  Lab lab(kWeightless);
  const Vec3 centre(0.4F, 0, 0.1F);
  const BodyId id = lab.spawn(
      {.shape = cube(1), .angular_velocity = 2.F * kUp, .properties = {.centre_of_mass = centre}});
  lab.run(2, [&] {
    ASSERT_LT(glm::distance(lab.position(id) + lab.state(id).rotation * centre, centre), 1e-3);
  });
  EXPECT_GT(glm::length(lab.position(id)), 0.5);
}

TEST(CentreOfMass, AWeightedBallStandsUp) {
  for (const Shape& shape : {Shape::sphere(0.5F), Shape::capsule(0.5F, 1.6F)}) {
    Lab lab;
    lab.add_floor();
    const BodyId toy =
        lab.spawn({.shape = shape,
                   .position = kUp,
                   .rotation = glm::angleAxis(2.F, Vec3(0, 0, 1)),
                   .properties = {.angular_damping = 0.5F,
                                  .centre_of_mass = shape.min() * kUp + 0.2F * kUp}});
    lab.run(20, [&] { ASSERT_GT(lab.position(toy).y, 0.45); });
    EXPECT_GT((lab.state(toy).rotation * kUp).y, 0.995);
    EXPECT_NEAR(lab.position(toy).y, shape.max().y, 0.005);
  }
}

TEST(CentreOfMass, APlankTipsOnlyOnceItLiesBeyondTheEdge) {
  Lab lab;
  lab.spawn({.shape = cube(2), .position = {-1, -1, 0}, .properties = kStatic});
  const BodyId plank = lab.spawn({.shape = Shape::box({3, 0.2F, 1}),
                                  .position = {0.5F, 0.1F, 0},
                                  .properties = {.centre_of_mass = Vec3(-0.6F, 0, 0)}});
  lab.run(3);
  EXPECT_NEAR(lab.position(plank).y, 0.1, 0.005);
  lab.set_properties(plank, {.centre_of_mass = Vec3(-0.4F, 0, 0)});
  lab.run(3);
  EXPECT_LT(lab.position(plank).y, -1);
}

TEST(CentreOfMass, AVehiclesSpringsSuitIt) {
  Lab lab;
  lab.add_floor();
  const BodyId car = add_small_car(lab, Vec3(0), Vec3(0, -0.3F, -0.5F));
  lab.run(4);
  for (const WheelPose& wheel : lab.wheels(car)) EXPECT_NEAR(wheel.travel, 0, 0.003);
}

}  // namespace
}  // namespace tickwire::physics
