// Measures two things that a world must do cheaply: let bodies that were spawned on one point come
// apart, and save and restore itself on a large level.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>
#include <string_view>

#include <fmt/format.h>

#include "physics/api/world.hpp"
#include "tests/bench/cpu_time.hpp"

namespace tickwire::physics {
namespace {

constexpr Properties kFixed{.motion = Motion::kStatic};

template <typename Work>
double time_of(const Work& work) {
  const double start = cpu_ms();
  work();
  return cpu_ms() - start;
}

/// Counts the bodies that still lie within 10 cm of where they were spawned, sideways, or that are
/// deep inside another.
std::size_t count_stuck(const World& world, std::span<const BodyId> bodies) {
  constexpr std::size_t kWorthPairing = 100;  // All the pairs of more would take too long.
  const auto on_the_spot = static_cast<std::size_t>(std::ranges::count_if(bodies, [&](BodyId id) {
    const Vec3 position = world.state(id).position;
    return std::hypot(position.x, position.z) < 0.1F;
  }));
  if (on_the_spot > kWorthPairing) return on_the_spot;
  std::set<BodyId> stuck;
  for (const auto& [a, b, depth] : world.penetrations(0.1F)) stuck.insert({a, b});
  return stuck.size();
}

void spawn_on_one_point(std::string_view name, const Shape& shape, int count, int most_ticks) {
  constexpr int kTicksALook = 60;
  World world;
  world.spawn(
      {.shape = Shape::box({2000, 1, 2000}), .position = {0, -0.5F, 0}, .properties = kFixed});
  std::vector<BodyId> bodies(count);
  for (BodyId& id : bodies) id = world.spawn({.shape = shape, .position = {0, 1, 0}});
  double total = 0;
  double worst = 0;
  int ticks = 0;
  std::size_t stuck = bodies.size();
  while (stuck > 0 && ticks < most_ticks) {
    const double ms = time_of([&] { world.step(); });
    total += ms;
    worst = std::max(worst, ms);
    if (++ticks % kTicksALook == 0) stuck = count_stuck(world, bodies);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print(R"({{"bench":"one_point","shape":"{}","bodies":{},"ticks":{},"still_stuck":{},)"
             R"("mean_ms":{:.2f},"worst_ms":{:.2f},"peak_mb":{}}})"
             "\n",
             name, count, ticks, stuck, total / ticks, worst, usage.ru_maxrss / 1024);
}

/// It is rolling ground of 500,000 triangles, a metre to each cell.
Shape large_level() {
  constexpr std::uint32_t kCells = 500;
  std::vector<float> vertices;
  std::vector<std::uint32_t> indices;
  for (std::uint32_t row = 0; row <= kCells; ++row) {
    for (std::uint32_t column = 0; column <= kCells; ++column) {
      const float x = static_cast<float>(column) - kCells / 2.F;
      const float z = static_cast<float>(row) - kCells / 2.F;
      vertices.insert(vertices.end(), {x, 0.4F * std::sin(x / 3) * std::cos(z / 4), z});
      if (row == kCells || column == kCells) continue;
      for (const std::uint32_t offset : {0U, kCells + 1, 1U, 1U, kCells + 1, kCells + 2}) {
        indices.push_back(row * (kCells + 1) + column + offset);
      }
    }
  }
  return Shape::mesh(vertices, indices);
}

/// Half the bodies are balls and half are boxes, and one is kicked on each tick.
void save_and_restore() {
  constexpr int kSide = 10;
  constexpr int kTicks = 1200;
  World world;
  world.spawn({.shape = large_level(), .properties = kFixed});
  std::vector<BodyId> bodies;
  bodies.reserve(std::size_t{kSide} * kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    bodies.push_back(world.spawn({.shape = i % 2 == 0 ? Shape::sphere(0.5F) : Shape::box(Vec3(1)),
                                  .position = Vec3(2 * (i % kSide), 1, 2 * (i / kSide)),
                                  .properties = {.can_sleep = false}}));
  }
  SavedWorld saved;
  double step = 0;
  double save = 0;
  double restore = 0;
  for (int tick = 0; tick < kTicks; ++tick) {
    const auto angle = static_cast<float>(tick);
    world.apply_impulse(bodies[tick % bodies.size()],
                        {.linear = 3.F * Vec3(std::cos(angle), 0.3F, std::sin(angle))});
    save += time_of([&] { world.save(saved); });
    step += time_of([&] { world.step(); });
    restore += time_of([&] { world.restore(saved); });
    world.step();
  }
  fmt::print(R"({{"bench":"save","bodies":{},"triangles":500000,"step_ms":{:.4f},)"
             R"("save_ms":{:.4f},"restore_ms":{:.4f},"share_of_step":{:.2f}}})"
             "\n",
             bodies.size(), step / kTicks, save / kTicks, restore / kTicks,
             (save + restore) / step);
}

/// The peak of memory is that of a process, so each case has its own.
template <typename Case>
bool run_apart(const Case& run) {
  if (fork() == 0) {
    run();
    _exit(std::fflush(stdout));
  }
  int status = 0;
  return wait(&status) > 0 && status == 0;
}

}  // namespace
}  // namespace tickwire::physics

int main() {
  using namespace tickwire::physics;
  bool ran = run_apart(save_and_restore);
  for (const int count : {1500, 15'000}) {
    const int most_ticks = count < 10'000 ? 3600 : 300;
    ran &= run_apart([&] { spawn_on_one_point("ball", Shape::sphere(0.5F), count, most_ticks); });
    ran &= run_apart(
        [&] { spawn_on_one_point("box", Shape::box(tickwire::Vec3(1)), count, most_ticks); });
  }
  return ran ? 0 : 1;
}
