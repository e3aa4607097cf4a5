#include "proto/packed/grid.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire::packed {
namespace {

// A power of two, so that every grid point near a float is itself a float: half a step, 0.49 mm,
// is then the whole error at any distance.
constexpr double kStepsPerMetre = 1024;
// Half a step on each of four components turns a body by at most 2 / 460 radians, or 0.249 degrees.
constexpr double kStepsPerUnitAwake = 460;
constexpr double kStepsPerUnitAsleep = 1 << 20;
constexpr double kMostSteps = (1U << 31) - 1;

/// Halves round away from zero, so that q and -q snap alike.
std::int32_t nearest(double steps) {
  const double bounded = std::min(kMostSteps, std::max(-kMostSteps, steps));
  return static_cast<std::int32_t>(bounded + std::copysign(0.5, bounded));
}

}  // namespace

Grid::Grid(int coarseness, bool asleep)
    : steps_per_metre_(kStepsPerMetre / (1 << coarseness)),
      steps_per_unit_((asleep ? kStepsPerUnitAsleep : kStepsPerUnitAwake) / (1 << coarseness)) {}

Point Grid::snap(const BodyState& state) const {
  const Vec3& p = state.position;
  const Quat& q = state.rotation;
  return {nearest(p.x * steps_per_metre_), nearest(p.y * steps_per_metre_),
          nearest(p.z * steps_per_metre_), nearest(q.x * steps_per_unit_),
          nearest(q.y * steps_per_unit_),  nearest(q.z * steps_per_unit_),
          nearest(q.w * steps_per_unit_)};
}

Vec3 Grid::position(const Point& point) const {
  return glm::dvec3(point[0], point[1], point[2]) * (1 / steps_per_metre_);
}

Quat rotation(const Point& point) {
  // With w at or above zero a rotation has one spelling, and the identity is exact.
  const std::int64_t sign = point[6] < 0 ? -1 : 1;
  const auto part = [&](std::size_t i) { return static_cast<double>(sign * point[i]); };
  const glm::dquat q(part(6), part(3), part(4), part(5));
  return Quat(glm::normalize(q));  // Zero becomes the identity.
}

}  // namespace tickwire::packed
