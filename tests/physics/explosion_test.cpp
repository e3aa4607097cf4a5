#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

BodyId add_target(Lab& lab, Vec3 position, Properties properties = {}) {
  return lab.spawn({.shape = Shape::sphere(0.5F), .position = position, .properties = properties});
}

TEST(Explosion, PushesAwayAndFallsOffToItsRadius) {
  Lab lab(kWeightless);
  const Vec3 source(100, 20, -7);
  const Vec3 way = glm::normalize(Vec3(1, 2, -2));
  const BodyId near = add_target(lab, source + 2.5F * way, {.mass = 4});
  const BodyId far = add_target(lab, source - 8.5F * way, {.mass = 4});
  const BodyId beyond = add_target(lab, source + 10.6F * way);
  const BodyId on_top = add_target(lab, source, {.mass = 4});
  const auto blasts = lab.explode({.position = source, .radius = 10, .impulse = 40});
  ASSERT_EQ(blasts.size(), 3);
  EXPECT_NEAR(blasts[0].hit.distance, 2, 1e-3);
  EXPECT_NEAR(blasts[0].strength, 0.8, 1e-3);
  EXPECT_LT(glm::distance(lab.velocity(near), 8.F * way), 0.02);
  EXPECT_LT(glm::length(lab.state(near).angular_velocity), 0.1);
  EXPECT_LT(glm::distance(lab.velocity(far), -2.F * way), 0.02);
  EXPECT_EQ(lab.speed(beyond), 0);
  EXPECT_LT(glm::distance(lab.velocity(on_top), 10.F * kUp), 0.02);
}

TEST(Explosion, EachBodyGetsTheLesserOfImpulseAndSpeed) {
  Lab lab(kWeightless);
  const BodyId light = add_target(lab, {1.5F, 0, 0}, {.mass = 0.01F});
  const BodyId heavy = add_target(lab, {-1.5F, 0, 0}, {.mass = 100});
  lab.explode({.radius = 2, .impulse = 200, .speed = 30});
  EXPECT_NEAR(lab.speed(light), 15, 0.01);
  EXPECT_NEAR(lab.speed(heavy), 1, 0.01);
}

TEST(Explosion, AWallSheltersWhatItHides) {
  const auto strength_behind = [](float top, Properties wall, bool through_walls = false) {
    Lab lab(kWeightless);
    lab.spawn(
        {.shape = Shape::box({0.1F, 10, 10}), .position = {2, top - 5, 0}, .properties = wall});
    const BodyId target = add_target(lab, {3, 0, 0});
    lab.explode({.radius = 5, .speed = 2, .through_walls = through_walls});
    return lab.speed(target);
  };
  EXPECT_EQ(strength_behind(5, kStatic), 0);
  EXPECT_EQ(strength_behind(5, kKinematic), 0);
  EXPECT_NEAR(strength_behind(0.1F, kStatic), 1. / 7, 1e-3);
  EXPECT_NEAR(strength_behind(-1, kStatic), 1, 1e-3);
  EXPECT_NEAR(strength_behind(5, kStatic, true), 1, 1e-3);
  EXPECT_NEAR(strength_behind(5, {}), 1, 1e-3);
  EXPECT_NEAR(strength_behind(5, {.motion = Motion::kStatic, .trigger = true}), 1, 1e-3);
  EXPECT_NEAR(strength_behind(5, {.motion = Motion::kStatic, .mask = 0}), 1, 1e-3);
}

TEST(Explosion, OneOnTheGroundThrowsEveryShapeThatSleepsThere) {
  for (const Shape& ground : {flat_mesh(20, 4), Shape::box({20, 1e-3F, 20})}) {
    for (const auto& [name, shape] : solids(1)) {
      Lab lab;
      lab.spawn({.shape = ground, .properties = kStatic});
      const BodyId id = lab.spawn({.shape = shape, .position = {3, 0.001F - shape.min().y, 0}});
      lab.run(1);
      const auto blasts = lab.explode({.position = ground.max() * kUp, .radius = 8, .speed = 10});
      ASSERT_EQ(blasts.size(), 1) << name;
      EXPECT_NEAR(blasts[0].strength, 1 - blasts[0].hit.distance / 8, 1e-4) << name;
      lab.run(0.3F);
      EXPECT_GT(lab.position(id).x, 4) << name;
    }
  }
}

TEST(Explosion, KnocksACharacterBackAndHeedsItsFilter) {
  Lab lab(kWeightless);
  const BodyId walker = add_target(lab, {2, 0, 0}, {.motion = Motion::kKinematic, .mass = 70});
  lab.set_mover(walker, CharacterSettings{});
  const BodyId thrower = add_target(lab, {-2, 0, 0});
  add_target(lab, {0, 2, 0}, {.layer = 2});
  const auto blasts = lab.explode({.radius = 3, .impulse = 1400}, {.mask = 1, .ignore = thrower});
  ASSERT_EQ(blasts.size(), 1);
  EXPECT_NEAR(lab.mover_state(walker).velocity.x, 10, 0.01);
}

TEST(RayAll, HitsEachBodyOnceFromTheNearest) {
  Lab lab(kWeightless);
  const std::vector<Shape::Child> twins{{cube(1), {}}, {cube(1), {.position = {2, 0, 0}}}};
  const BodyId last = lab.spawn({.shape = Shape::compound(twins), .position = {6, 0, 0}});
  const BodyId first = add_target(lab, {2, 0, 0}, kStatic);
  const BodyId moved = add_target(lab, {4, 3, 0});
  add_target(lab, {3, 0, 0}, {.trigger = true});
  const std::vector<Placement> earlier{{moved, 0, {.position = {4, 0, 0}}}};

  const std::vector<Hit> hits = lab.ray_all(Vec3(0), {20, 0, 0}, {}, earlier);
  ASSERT_EQ(hits.size(), 3);
  for (int i = 0; const BodyId id : {first, moved, last}) {
    EXPECT_EQ(hits[i].body, id);
    EXPECT_NEAR(hits[i].distance, 1.5 + 2 * i, 1e-4);
    ++i;
  }
  EXPECT_EQ(lab.ray_all(Vec3(0), {5, 0, 0}, {.triggers = true}).size(), 2);
}

}  // namespace
}  // namespace tickwire::physics
