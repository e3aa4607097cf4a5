// Times 1,000 rays of several kinds against rolling ground of 500,000 triangles.
#include <random>
#include <vector>

#include <fmt/format.h>

#include "physics/api/world.hpp"
#include "tests/bench/cpu_time.hpp"

namespace tickwire::physics {
namespace {

constexpr int kCells = 500;
constexpr int kRays = 1000;

float height_at(float x, float z) {
  return 4 * std::sin(x / 17) * std::cos(z / 23) + std::sin(x / 3 + z / 5) / 2;
}

Shape ground(bool as_mesh) {
  std::vector<float> heights;
  std::vector<float> vertices;
  std::vector<std::uint32_t> indices;
  for (int row = 0; row <= kCells; ++row) {
    for (int column = 0; column <= kCells; ++column) {
      const Vec3 at = Vec3(column, 0, row) - Vec3(kCells, 0, kCells) / 2.F;
      heights.push_back(height_at(at.x, at.z));
      vertices.insert(vertices.end(), {at.x, heights.back(), at.z});
      if (row == kCells || column == kCells) continue;
      for (const int offset : {0, kCells + 1, 1, 1, kCells + 1, kCells + 2})
        indices.push_back(row * (kCells + 1) + column + offset);
    }
  }
  return as_mesh ? Shape::mesh(vertices, indices)
                 : Shape::heightfield(kCells + 1, kCells + 1, heights, 1);
}

/// Rays start at eye height, head anywhere, and fall by `drop` over `run`.
void measure(const World& world, const char* shape, const char* kind, float run, float drop) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> spread(-240, 240);
  int hits = 0;
  const double start = cpu_ms();
  for (int i = 0; i < kRays; ++i) {
    Vec3 from{spread(random), 0, spread(random)};
    from.y = height_at(from.x, from.z) + 1.7F;
    const float heading = spread(random);
    const Vec3 way{run * std::cos(heading), -drop, run * std::sin(heading)};
    hits += static_cast<int>(world.ray(from, from + way).has_value());
  }
  fmt::print(R"({{"bench":"rays","ground":"{}","rays":"{}","ms":{:.3f},"hits":{}}})"
             "\n",
             shape, kind, cpu_ms() - start, hits);
}

}  // namespace
}  // namespace tickwire::physics

int main() {
  using namespace tickwire::physics;
  for (const bool as_mesh : {true, false}) {
    World world;
    world.spawn({.shape = ground(as_mesh), .properties = {.motion = Motion::kStatic}});
    const char* shape = as_mesh ? "mesh" : "heightfield";
    measure(world, shape, "down", 0, 100);
    measure(world, shape, "slanted, 100 m", 100, 20);
    measure(world, shape, "level, 500 m", 500, 0);
  }
}
