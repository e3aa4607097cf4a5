// Fires a ball of radius 1 cm down at a 2 cm shelf, from 20 starts spread over one tick's travel,
// and counts how often it ends up below.
#include <fmt/format.h>

#include "physics/api/world.hpp"

namespace tickwire::physics {
namespace {

int count_passes(SolverKind solver, Motion motion, float speed) {
  constexpr int kPhases = 20;
  constexpr int kTicks = 20;
  const float rising = motion == Motion::kStatic ? 0 : 3;
  int passes = 0;
  for (int phase = 0; phase < kPhases; ++phase) {
    World world({.solver = solver});
    const BodyId shelf = world.spawn({.shape = Shape::box({2, 0.02F, 2}),
                                      .velocity = {0, rising, 0},
                                      .properties = {.motion = motion, .mass = 20}});
    const float ticks_away = 2 + static_cast<float>(phase) / kPhases;
    const BodyId ball = world.spawn({.shape = Shape::sphere(0.01F),
                                     .position = {0, 0.03F + (speed + rising) * ticks_away / 60, 0},
                                     .velocity = {0, -speed, 0}});
    for (int tick = 0; tick < kTicks; ++tick) world.step();
    passes += static_cast<int>(world.state(ball).position.y < world.state(shelf).position.y);
  }
  return passes;
}

}  // namespace
}  // namespace tickwire::physics

int main() {
  using namespace tickwire::physics;
  for (const auto& [name, motion] : {std::pair{"static", Motion::kStatic},
                                     {"kinematic", Motion::kKinematic},
                                     {"dynamic", Motion::kDynamic}}) {
    for (const float speed : {1.F, 5.F, 20.F, 40.F, 200.F, 1000.F}) {
      fmt::print(R"({{"bench":"tunnel","shelf":"{}","speed":{},"tickwire":{},"bullet":{}}})"
                 "\n",
                 name, speed, count_passes(SolverKind::kTickwire, motion, speed),
                 count_passes(SolverKind::kBullet, motion, speed));
    }
  }
}
