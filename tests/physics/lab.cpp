#include "tests/physics/lab.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace tickwire::physics {
namespace {

WorldDef with_chosen_solver(WorldDef definition) {
  const char* chosen = std::getenv("TICKWIRE_TEST_SOLVER");
  if (chosen != nullptr && chosen == std::string("bullet")) definition.solver = SolverKind::kBullet;
  return definition;
}

}  // namespace

Lab::Lab(const WorldDef& definition) : World(with_chosen_solver(definition)) {}

BodyId Lab::add_floor(Properties properties) {
  properties.motion = Motion::kStatic;
  return spawn(
      {.shape = Shape::box({200, 1, 200}), .position = {0, -0.5F, 0}, .properties = properties});
}

void Lab::run(float seconds, const std::function<void()>& after_each_step) {
  for (auto steps = std::lround(seconds / kTick); steps > 0; --steps) {
    step();
    validate();
    std::ranges::copy(take_report().events, std::back_inserter(events));
    if (after_each_step) after_each_step();
  }
}

float Lab::energy(BodyId id, const BodyDef& definition, float gravity) const {
  const BodyState now = state(id);
  const Vec3 spin = glm::inverse(now.rotation) * now.angular_velocity;
  const float height = (now.position + now.rotation * definition.shape.centre_of_mass()).y;
  return definition.properties.mass *
         (glm::dot(now.velocity, now.velocity) / 2 +
          glm::dot(spin, definition.shape.inertia() * spin) / 2 + gravity * height);
}

int Lab::count(Event::Kind kind) const {
  return static_cast<int>(std::ranges::count(events, kind, &Event::kind));
}

Shape cube(float size) { return Shape::box(Vec3(size)); }

Shape hull_of_box(Vec3 size) {
  std::vector<float> points;
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis)
      points.push_back(size[axis] * ((corner >> axis & 1) != 0 ? 0.5F : -0.5F));
  }
  return Shape::hull(points);
}

std::vector<NamedShape> solids(float size) {
  const float half = size / 2;
  const std::vector<float> wedge{-half, -half, -half, half, -half, -half, half, -half, half,
                                 -half, -half, half,  0,    half,  -half, 0,    half,  half / 2};
  const std::vector<Shape::Child> hammer{
      {Shape::capsule(size / 6, size), {}},
      {Shape::box({size, size / 3, size / 3}), {.position = {0, half, 0}}}};
  return {{"sphere", Shape::sphere(half)},
          {"box", Shape::box({size, half, 0.7F * size})},
          {"capsule", Shape::capsule(size / 4, size)},
          {"cylinder", Shape::cylinder(half, half)},
          {"hull", Shape::hull(wedge)},
          {"compound", Shape::compound(hammer)}};
}

Shape flat_mesh(float width, int cells, bool welded) {
  std::vector<float> vertices;
  std::vector<std::uint32_t> indices;
  const auto add_vertex = [&](int index) {
    const auto along = [&](int step) {
      return width * (static_cast<float>(step) / static_cast<float>(cells) - 0.5F);
    };
    vertices.insert(vertices.end(), {along(index % (cells + 1)), 0, along(index / (cells + 1))});
  };
  for (int cell = 0; cell < cells * cells; ++cell) {
    const int first = cell + cell / cells;
    for (const int offset : {0, cells + 1, 1, 1, cells + 1, cells + 2})
      indices.push_back(first + offset);
  }
  if (welded) {
    for (int index = 0; index < (cells + 1) * (cells + 1); ++index) add_vertex(index);
  } else {
    for (const std::uint32_t index : indices) add_vertex(static_cast<int>(index));
    std::iota(indices.begin(), indices.end(), 0);
  }
  return Shape::mesh(vertices, indices);
}

}  // namespace tickwire::physics
