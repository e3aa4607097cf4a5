#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

void expect_hit(const std::optional<Hit>& hit, Vec3 point, Vec3 normal, float distance) {
  ASSERT_TRUE(hit.has_value());
  const Hit found = hit.value_or(Hit{});
  EXPECT_LT(glm::distance(found.point, point), 1e-3);
  EXPECT_LT(glm::distance(found.normal, normal), 2e-3);
  EXPECT_NEAR(found.distance, distance, 1e-3);
}

TEST(Ray, HitsEveryShapeWhereItIs) {
  const std::vector<Shape::Child> pair{{cube(1), {.position = 0.5F * kUp}},
                                       {Shape::sphere(1), {.position = {5, 0, 0}}}};
  const std::vector<float> raised(9, 1.F);
  for (const Shape& shape : {cube(2), hull_of_box(Vec3(2)), Shape::cylinder(1, 2),
                             Shape::compound(pair), Shape::heightfield(3, 3, raised, 1)}) {
    Lab lab;
    lab.spawn({.shape = shape, .position = {100, 0, 0}, .properties = kStatic});
    expect_hit(lab.ray({100.2F, 50, 0.1F}, {100.2F, -50, 0.1F}), {100.2F, 1, 0.1F}, kUp, 49);
    EXPECT_FALSE(lab.ray({100.2F, 50, 0.1F}, {100.2F, 1.01F, 0.1F}));
    EXPECT_FALSE(lab.ray({90, 1.001F, 0}, {110, 1.001F, 0}));
  }
  for (const Shape& shape : {Shape::sphere(1), Shape::capsule(1, 4), Shape::cylinder(1, 4)}) {
    Lab lab;
    lab.spawn({.shape = shape});
    expect_hit(lab.ray({-10, 0, 0.6F}, {10, 0, 0.6F}), {-0.8F, 0, 0.6F}, {-0.8F, 0, 0.6F}, 9.2F);
    EXPECT_FALSE(lab.ray({0, 0, 0}, {10, 0, 0}));
  }
}

TEST(Ray, HitsALoneSpikeAnywhereOnAHeightfield) {
  constexpr int kColumns = 25;
  constexpr int kRows = 19;
  for (int index = 0; index < kColumns * kRows; ++index) {
    std::vector<float> heights(std::size_t{kColumns} * kRows, 0.F);
    heights[index] = 2;
    Lab lab;
    lab.spawn({.shape = Shape::heightfield(kColumns, kRows, heights, 0.5F), .properties = kStatic});
    const Vec3 spike =
        0.5F * Vec3(index % kColumns - kColumns / 2, 1, index / kColumns - kRows / 2);
    const Vec3 inward = Vec3(spike.x > 0 ? -0.1F : 0.1F, 0, spike.z > 0 ? -0.1F : 0.1F);
    for (const Vec3 way : {Vec3(30, 0, 0), Vec3(0, 0, -30), 200.F * inward}) {
      EXPECT_TRUE(lab.ray(spike + inward - way, spike + inward + way)) << index;
    }
  }
}

TEST(Ray, HitsAMeshFromEitherSideAndOnItsSeams) {
  Lab lab;
  lab.spawn({.shape = flat_mesh(10, 10), .properties = kStatic});
  expect_hit(lab.ray({1, 3, 2}, {1, -3, 2}), {1, 0, 2}, kUp, 3);
  expect_hit(lab.ray({-3, -4, 0}, {3, 4, 0}), {0, 0, 0}, -kUp, 5);
}

TEST(Ray, TakesTheNearestThatItsFilterAllows) {
  Lab lab;
  const BodyId zone =
      lab.spawn({.shape = cube(1), .position = {2, 0, 0}, .properties = {.trigger = true}});
  const BodyId near = lab.spawn({.shape = cube(1), .position = {4, 0, 0}});
  const BodyId far =
      lab.spawn({.shape = cube(1), .position = {6, 0, 0}, .properties = {.layer = 2}});
  const auto first = [&](const QueryFilter& filter) {
    return lab.ray({}, {10, 0, 0}, filter).value_or(Hit{}).body;
  };
  EXPECT_EQ(first({}), near);
  EXPECT_EQ(first({.triggers = true}), zone);
  EXPECT_EQ(first({.ignore = near}), far);
  EXPECT_EQ(first({.mask = 2}), far);
  lab.teleport(far, {.position = {1, 0, 0}});
  EXPECT_EQ(first({}), far);
}

TEST(Sweep, StopsWhereTheShapeTouches) {
  for (const Shape& floor : {Shape::box({10, 0.01F, 10}), flat_mesh(10, 10)}) {
    Lab lab;
    lab.spawn({.shape = floor, .position = -floor.max().y * kUp, .properties = kStatic});
    for (const auto& [name, shape] : solids(0.5F)) {
      const Hit hit = lab.sweep(shape, {.position = {1, 5, 2}}, {1, -5, 2}).value_or(Hit{});
      EXPECT_NEAR(hit.distance, 5 + shape.min().y, 1e-3) << name;
      EXPECT_NEAR(hit.point.y, 0, 1e-3) << name;
      EXPECT_NEAR(hit.normal.y, 1, 1e-4) << name;
      const Vec3 resting(-3, -shape.min().y, 0.3F);
      EXPECT_FALSE(lab.sweep(shape, {.position = resting}, resting + Vec3(6, 0, 1))) << name;
      EXPECT_TRUE(lab.sweep(shape, {.position = resting}, resting - kUp)) << name;
    }
  }
}

TEST(Overlap, GoesByShapesAndNotByBoxes) {
  Lab lab;
  const BodyId floor = lab.spawn({.shape = flat_mesh(10, 4), .properties = kStatic});
  const BodyId ball = lab.spawn({.shape = Shape::sphere(1), .position = {1.3F, 2.3F, 0}});
  EXPECT_TRUE(lab.overlap(Shape::sphere(0.8F), {.position = kUp}).empty());
  EXPECT_EQ(lab.overlap(Shape::sphere(0.9F), {.position = kUp}), std::vector{ball});
  EXPECT_EQ(lab.overlap(cube(2.1F), {.position = kUp}), (std::vector{floor, ball}));
  EXPECT_EQ(lab.overlap(cube(2.1F), {.position = kUp}, {.ignore = floor}), std::vector{ball});
}

}  // namespace
}  // namespace tickwire::physics
