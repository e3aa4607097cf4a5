#include <random>

#include "tests/physics/character_lab.hpp"

namespace tickwire::physics {
namespace {

constexpr float kYardHalf = 7;

/// Characters wander in a walled yard, among props of 10 g to 1 t, a lift and a moving wall.
class Yard : public CharacterLab {
 public:
  explicit Yard(unsigned seed) : engine_(seed) {
    for (const float side : {-kYardHalf, kYardHalf}) {
      add_block({side - 0.02F, 0, -kYardHalf}, {side + 0.02F, 20, kYardHalf});
      add_block({-kYardHalf, 0, side - 0.02F}, {kYardHalf, 20, side + 0.02F});
    }
    // Neither comes near enough to anything fixed to crush what is between.
    const BodyId lift = add_block({3, -0.5F, -2}, {6, -0.1F, 2}, kKinematic);
    follow(lift, {.waypoints = {{.position = {4.5F, 0.05F, 0}, .wait = 1},
                                {.position = position(lift), .wait = 1}},
                  .speed = between(0.5F, 2)});
    wall = add_block({-3.05F, -1, -2}, {-2.95F, 5, 2}, kKinematic);
    follow(wall, {.waypoints = {{.position = {0, 2, 0}}, {.position = position(wall)}},
                  .speed = between(0.5F, 3)});

    for (int cell = 0; cell < 49; ++cell) {
      const int row = cell / 7;
      const Vec3 spot(1.6F * static_cast<float>(cell % 7 - 3) + 0.7F, 0,
                      1.6F * static_cast<float>(row - 3));
      if (cell % 8 == 0) {
        characters.push_back(add_character(spot));
        continue;
      }
      const float mass = std::pow(10.F, between(-2, 3));
      const float size = std::min(std::cbrt(mass / between(100, 2000)) * 1.3F, 1.F);
      const Shape shape = solids(size)[engine_() % 6].shape;
      props.push_back(spawn({.shape = shape,
                             .position = spot - shape.min().y * kUp,
                             .properties = {.mass = mass, .friction = between(0.2F, 1)}}));
    }
  }

  void wander() {
    for (const BodyId id : characters) {
      if (between(0, 1) > 0.04F) continue;
      steer(id, {.move = {between(-1, 1), between(-1, 1)},
                 .yaw = between(-3, 3),
                 .jump = between(0, 1) < 0.15F});
    }
  }

  std::vector<BodyId> characters;
  std::vector<BodyId> props;
  BodyId wall{};

 private:
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() % 10'000) / 10'000;
  }

  std::mt19937 engine_;
};

TEST(CharacterCrowd, NothingPassesThroughAnythingOrGainsSpeedThatNobodyGaveIt) {
  // A character walks at 5 m/s, jumps at 5 and rides at up to 3. A kick can double that.
  constexpr float kFastestCharacter = 10;
  constexpr float kFastestProp = 2 * kFastestCharacter;
  for (unsigned seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Yard yard(seed);
    std::vector<Vec3> before(yard.characters.size(), Vec3(0, 0, 100));
    const auto check = [&](int tick) {
      for (std::size_t i = 0; i < yard.characters.size(); ++i) {
        const BodyId id = yard.characters[i];
        const Vec3 feet = yard.feet(id);
        const MoverState state = yard.mover_state(id);
        ASSERT_LT(glm::length(state.velocity + state.carry), kFastestCharacter)
            << i << " at " << tick;
        ASSERT_GT(feet.y, -0.005) << i << " at " << tick;
        ASSERT_LT(std::max(std::abs(feet.x), std::abs(feet.z)), kYardHalf - 0.41) << tick;
        const Vec3 from_wall = feet - yard.position(yard.wall);
        if (std::abs(from_wall.z) < 2 && std::abs(before[i].z) < 2) {
          ASSERT_GT(from_wall.x * before[i].x, 0) << i << " at " << tick;
        }
        before[i] = from_wall;
        // Nothing gets as far as its middle.
        ASSERT_EQ(yard.overlap(Shape::capsule(0.2F, 1.1F), {.position = yard.position(id)}),
                  std::vector{id})
            << i << " at " << tick;
      }
      for (const BodyId id : yard.props) {
        const Vec3 at = yard.position(id);
        ASSERT_LT(yard.speed(id), kFastestProp) << static_cast<int>(id) << " at " << tick;
        ASSERT_GT(at.y, -0.01) << static_cast<int>(id) << " at " << tick;
        ASSERT_LT(std::max(std::abs(at.x), std::abs(at.z)), kYardHalf)
            << static_cast<int>(id) << " at " << tick;
      }
    };
    for (int tick = 0; tick < 600; ++tick) {
      yard.wander();
      yard.step();
      ASSERT_NO_FATAL_FAILURE(check(tick));
    }
  }
}

}  // namespace
}  // namespace tickwire::physics
