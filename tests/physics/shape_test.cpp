#include <numbers>

#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

void expect_inertia(const Shape& shape, Vec3 expected, float tolerance = 1e-4F) {
  for (int axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(shape.inertia()[axis][axis] / expected[axis], 1, tolerance) << axis;
}

TEST(Shape, HasTheInertiaOfTheTextbook) {
  expect_inertia(Shape::sphere(2), Vec3(0.4F * 4));
  expect_inertia(Shape::box({1, 2, 3}), Vec3(13, 10, 5) / 12.F);
  expect_inertia(hull_of_box({1, 2, 3}), Vec3(13, 10, 5) / 12.F);
  expect_inertia(Shape::cylinder(1, 4), {19.F / 12, 0.5F, 19.F / 12});
}

TEST(Shape, ACapsuleWeighsLikeAHullOfItsPoints) {
  std::vector<float> points;
  for (int ring = -20; ring <= 20; ++ring) {
    const float latitude = static_cast<float>(ring) * std::numbers::pi_v<float> / 40;
    for (int i = 0; i < 160; ++i) {
      const float longitude = static_cast<float>(i % 80) * std::numbers::pi_v<float> / 40;
      points.insert(points.end(), {std::cos(latitude) * std::cos(longitude),
                                   std::sin(latitude) + (i < 80 ? 1.F : -1.F),
                                   std::cos(latitude) * std::sin(longitude)});
    }
  }
  const glm::mat3 inertia = Shape::hull(points).inertia();
  expect_inertia(Shape::capsule(1, 4), {inertia[0][0], inertia[1][1], inertia[2][2]}, 0.005F);
}

TEST(Shape, ACompoundWeighsItsPartsByVolume) {
  const std::vector<Shape::Child> parts{
      {Shape::box({1, 1, 1}), {.position = {0.5F, 0, 0}}},
      {Shape::box({1, 2, 1}), {{2, 0, 0}, glm::angleAxis(glm::radians(90.F), Vec3(0, 0, 1))}}};
  const Shape bar = Shape::compound(parts);
  EXPECT_LT(glm::distance(bar.centre_of_mass(), {1.5F, 0, 0}), 1e-5);
  expect_inertia(bar, Vec3(2, 10, 10) / 12.F);
}

TEST(Shape, ATetrahedronBalancesAtAQuarter) {
  const std::vector<float> corners{0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4};
  EXPECT_LT(glm::distance(Shape::hull(corners).centre_of_mass(), Vec3(1)), 1e-5);
}

TEST(Shape, AFlatHullIsRefused) {
  const std::vector<float> corners{0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1};
  EXPECT_THROW(Shape::hull(corners), ShapeError);
}

TEST(Shape, IdenticalOnesAreShared) {
  EXPECT_EQ(flat_mesh(4, 4), flat_mesh(4, 4));
  EXPECT_EQ(solids(1).back().shape, solids(1).back().shape);
  EXPECT_NE(cube(1), cube(1.001F));
}

}  // namespace
}  // namespace tickwire::physics
