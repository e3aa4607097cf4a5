#include "app/offline/firing_range.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "physics/api/world.hpp"
#include "scene/limits.hpp"

namespace tickwire::cli {
namespace {

using physics::BodyDef;
using physics::Motion;
using physics::World;

Vec3 unit(int axis) {
  Vec3 direction{0};
  direction[axis] = 1;
  return direction;
}

World world_holding(const physics::Shape& target) {
  World world;
  world.spawn({.shape = target, .properties = {.motion = Motion::kStatic}});
  return world;
}

/// Where on the axis the shot's origin is when it first touches the target.
std::optional<float> first_touch(const BodyDef& shot, const physics::Shape& target, int axis) {
  Vec3 from = shot.position;
  Vec3 to = shot.position;
  from[axis] = target.max()[axis] + 2 * shot.shape.radius();
  to[axis] = target.min()[axis];
  const auto hit = world_holding(target).sweep(shot.shape, {from, shot.rotation}, to);
  return hit ? std::optional(from[axis] - hit->distance) : std::nullopt;
}

}  // namespace

std::optional<LineOfFire> find_line_of_fire(const physics::Shape& target) {
  constexpr std::array kShares{0.5F, 0.3F, 0.7F, 0.1F, 0.9F, 0.01F, 0.99F};  // The middle first.
  constexpr float kClearlyBetter = 0.1F;
  const World world = world_holding(target);
  const Vec3 size = target.max() - target.min();
  std::array axes{0, 1, 2};
  std::ranges::stable_sort(axes, {}, [&](int axis) { return size[axis]; });
  std::optional<LineOfFire> best;
  float best_facing = 0;
  for (const int axis : axes) {
    for (const float u : kShares) {
      for (const float v : kShares) {
        const Vec3 base =
            target.min() + size * (u * unit((axis + 1) % 3) + v * unit((axis + 2) % 3));
        const auto hit = world.ray(base + (size[axis] + 1) * unit(axis), base - unit(axis));
        if (!hit || hit->normal[axis] < best_facing + kClearlyBetter) continue;
        best_facing = hit->normal[axis];
        best = {axis, hit->point};
      }
    }
  }
  return best;
}

int count_passes(BodyDef shot, float speed, BodyDef target, const LineOfFire& line,
                 const physics::WorldDef& like) {
  constexpr float kTicksAfter = 5;   // For a shot that is stuck inside to come out on either side.
  constexpr float kMostTicks = 120;  // A shot that needs more is far too slow to pass.
  constexpr float kSinking = 0.01F;  // What a resting contact may overlap.
  const int axis = line.axis;
  const Vec3 centre =
      shot.rotation * shot.properties.centre_of_mass.value_or(shot.shape.centre_of_mass());
  shot.position = line.point - centre;
  const std::optional<float> touch = first_touch(shot, target.shape, axis);
  if (!touch) return 0;

  const glm::bvec3 sideways = glm::equal(unit(axis), Vec3{0});
  shot.velocity = -speed * unit(axis);
  shot.properties.lock_position = sideways;
  target = {.shape = target.shape, .properties = target.properties};
  target.properties.lock_position = sideways;
  target.properties.lock_rotation = glm::bvec3{true};

  const float radius = shot.shape.radius();
  const float travel = speed / static_cast<float>(like.tick_rate);
  const float room_to_spin = shot.angular_velocity == Vec3{0} ? 0 : 2 * radius;
  const float behind = std::min(*touch + centre[axis], line.point[axis]) - kSinking;
  const int ticks = static_cast<int>(std::min(kMostTicks, 4 * radius / travel + 1) + kTicksAfter);
  int passes = 0;
  for (int phase = 1; phase <= kPhases; ++phase) {
    World world({like.tick_rate, Vec3{0}, Vec3{-2 * limits::kDistance}, Vec3{2 * limits::kDistance},
                 like.solver});
    shot.position[axis] = *touch + room_to_spin + travel * static_cast<float>(phase) / kPhases;
    const BodyId target_id = world.spawn(target);
    const BodyId shot_id = world.spawn(shot);
    const auto has_passed = [&] {
      const BodyState now = world.state(shot_id);
      const Vec3 middle = now.position + now.rotation * shot.properties.centre_of_mass.value_or(
                                                            shot.shape.centre_of_mass());
      return (middle - world.state(target_id).position)[axis] < behind;
    };
    for (int tick = 0; tick < ticks; ++tick) world.step();
    if (!world.contains(shot_id) || !world.contains(target_id) || has_passed()) ++passes;
  }
  return passes;
}

}  // namespace tickwire::cli
