#include <algorithm>

#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

/// A car of hinges, whose front wheels are steered for a circle of 12.9 m, at 9 m/s.
class HingedCar {
 public:
  HingedCar(Lab& lab, const Shape& wheel) : lab_(lab) {
    body = add(Shape::box({1.6F, 0.4F, 3.6F}), {0, 0.6F, 0}, 1200);
    for (const Vec3 hub : {Vec3(-1, kRadius, -1.3F), Vec3(1, kRadius, -1.3F),
                           Vec3(-1, kRadius, 1.3F), Vec3(1, kRadius, 1.3F)}) {
      wheels.push_back(
          add(wheel, hub, 20, glm::angleAxis(glm::radians(90.F), Vec3(0, 0, 1)), kSpin));
      JointDef axle{JointType::kHinge, body, wheels.back(), hub, hub, {1, 0, 0}};
      if (hub.z > 0) {
        axle.settings.motor = Motor{.speed = kSpin, .max_force = 150};
      } else {
        axle.a = add(cube(0.15F), hub, 10);
        pivots_.push_back(lab.add_joint(
            {JointType::kHinge, body, axle.a, hub, hub, kUp, {.motor = Motor{2, 0}}}));
      }
      lab.add_joint(axle);
    }
  }

  void steer() {
    lab_.set_joint(pivots_[0], {.motor = Motor{0.5F, 0.2164F}});
    lab_.set_joint(pivots_[1], {.motor = Motor{0.5F, 0.1859F}});
  }

  static constexpr float kRadius = 0.35F;
  BodyId body{};
  std::vector<BodyId> wheels;

 private:
  static constexpr float kSpin = -9 / kRadius;

  BodyId add(const Shape& shape, Vec3 position, float mass, Quat rotation = kNoRotation,
             float spin = 0) {
    return lab_.spawn({shape,
                       position,
                       rotation,
                       {0, 0, -9},
                       {spin, 0, 0},
                       {.mass = mass, .friction = 1, .layer = 2, .mask = 1}});
  }

  Lab& lab_;
  std::vector<JointId> pivots_;
};

TEST(Joint, CylinderWheelsRollLevelThroughATurn) {
  for (const float width : {0.1F, 0.2F, 0.35F}) {
    Lab lab;
    lab.add_floor({.friction = 1});
    HingedCar car(lab, Shape::cylinder(HingedCar::kRadius, width));
    lab.run(0.5F);
    car.steer();
    lab.run(4.5F);
    float way = 0;
    float turn = 0;
    float hop = 0;
    lab.run(3, [&] {
      way += lab.speed(car.body);
      turn += std::abs(lab.state(car.body).angular_velocity.y);
      for (const BodyId wheel : car.wheels)
        hop = std::max(hop, lab.position(wheel).y - HingedCar::kRadius);
    });
    EXPECT_LT(hop, 0.003) << width;
    EXPECT_NEAR(way / turn, 12.9, 1.3) << width;
  }
}

}  // namespace
}  // namespace tickwire::physics
