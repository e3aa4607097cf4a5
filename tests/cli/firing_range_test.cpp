#include "app/offline/firing_range.hpp"

#include <gtest/gtest.h>

namespace tickwire::cli {
namespace {

using physics::Shape;

std::vector<Shape> thin_targets() {
  const std::vector<float> vertices{-1, 0, -1, 0, 0.5, 1, 1, 0, -1};
  const std::vector<std::uint32_t> indices{0, 1, 2};
  const Shape post = Shape::box({1, 2, 0.02});
  const std::vector<Shape::Child> gateway{{post, {.position = {-1, 0, 0}}},
                                          {post, {.position = {1, 0, 0}}}};
  return {Shape::box({0.02, 2, 2}), Shape::sphere(0.02F), Shape::mesh(vertices, indices),
          Shape::compound(gateway)};
}

// The world lets nothing through, so a shot that collides with nothing stands in for one that
// would.
TEST(FiringRange, TellsAShotThatPassesFromOneThatIsStopped) {
  for (const Shape& shape : thin_targets()) {
    const physics::BodyDef target{.shape = shape,
                                  .properties = {.motion = physics::Motion::kStatic}};
    const LineOfFire line = find_line_of_fire(shape).value();
    for (const float speed : {1.0F, 40.0F, 1000.0F}) {
      physics::BodyDef shot{.shape = Shape::sphere(0.1F)};
      EXPECT_EQ(count_passes(shot, speed, target, line, {}), 0) << speed;
      shot.properties.mask = 0;
      EXPECT_EQ(count_passes(shot, speed, target, line, {}), kPhases) << speed;
    }
  }
}

}  // namespace
}  // namespace tickwire::cli
