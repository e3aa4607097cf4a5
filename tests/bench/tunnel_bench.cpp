// Fires a ball of radius 1 cm down at a 2 cm shelf, from 20 starts spread over one tick's travel,
// and counts how often it ends up below.
#include <fmt/format.h>

#include "proto/wire/vectors.hpp"
#include "room/room.hpp"
#include "tests/bench/stock_bullet.hpp"

namespace tickwire {
namespace {

constexpr float kRadius = 0.01F;
constexpr int kPhases = 20;
constexpr int kTicks = 20;

pb::Scene shot_at_shelf(pb::Body::Motion motion, float speed, int phase) {
  const float rising = motion == pb::Body::STATIC ? 0 : 3;
  pb::Scene scene;
  pb::Body& shelf = *scene.add_bodies();
  shelf.set_motion(motion);
  shelf.set_mass(20);
  assign(shelf.mutable_shape()->mutable_box()->mutable_size(), Vec3(2, 0.02F, 2));
  assign(shelf.mutable_velocity(), Vec3(0, rising, 0));
  pb::Body& ball = *scene.add_bodies();
  ball.mutable_shape()->mutable_sphere()->set_radius(kRadius);
  const float ticks_away = 2 + static_cast<float>(phase) / kPhases;
  assign(ball.mutable_position(), Vec3(0, 0.03F + (speed + rising) * ticks_away / 60, 0));
  assign(ball.mutable_velocity(), Vec3(0, -speed, 0));
  return scene;
}

bool passes_in_tickwire(const pb::Scene& scene) {
  Room room(scene, 60);
  for (int tick = 0; tick < kTicks; ++tick) room.step();
  const auto height = [&](int id) {
    pb::Command get;
    get.mutable_get()->set_id(id);
    return room.apply(get).body().position(1);
  };
  return height(2) < height(1);
}

bool passes_in_bullet(const pb::Scene& scene, bool sweeps) {
  StockBullet bullet(scene);
  if (sweeps) bullet.sweep(1, kRadius);
  for (int tick = 0; tick < kTicks; ++tick) bullet.step();
  return bullet.position(1).y < bullet.position(0).y;
}

}  // namespace
}  // namespace tickwire

int main() {
  using namespace tickwire;
  for (const auto motion : {pb::Body::STATIC, pb::Body::KINEMATIC, pb::Body::DYNAMIC}) {
    for (const float speed : {1.F, 5.F, 20.F, 40.F, 200.F, 1000.F}) {
      int own = 0;
      int stock = 0;
      int swept = 0;
      for (int phase = 0; phase < kPhases; ++phase) {
        const pb::Scene scene = shot_at_shelf(motion, speed, phase);
        own += static_cast<int>(passes_in_tickwire(scene));
        stock += static_cast<int>(passes_in_bullet(scene, false));
        swept += static_cast<int>(passes_in_bullet(scene, true));
      }
      fmt::print(
          R"({{"bench":"tunnel","shelf":"{}","speed":{},"tickwire":{},"stockBullet":{},"sweptBullet":{}}})"
          "\n",
          pb::Body::Motion_Name(motion), speed, own, stock, swept);
    }
  }
}
