#include "proto/packed/quantizer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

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

Quantizer::Quantizer(int coarseness, bool asleep)
    : coarseness_(asleep ? 0 : coarseness),
      metres_per_step_((1 << coarseness_) / kStepsPerMetre),
      steps_per_unit_(asleep ? kStepsPerUnitAsleep : kStepsPerUnitAwake) {}

// By way of the finest grid, so that a decoder that has a fine point can find the coarse one.
Point Quantizer::snap(const BodyState& state) const {
  const Vec3& p = state.position;
  const Quat& q = state.rotation;
  const Point fine{nearest(p.x * kStepsPerMetre),  nearest(p.y * kStepsPerMetre),
                   nearest(p.z * kStepsPerMetre),  nearest(q.x * steps_per_unit_),
                   nearest(q.y * steps_per_unit_), nearest(q.z * steps_per_unit_),
                   nearest(q.w * steps_per_unit_)};
  return coarseness_ == 0 ? fine : rescaled(fine, 0, coarseness_);
}

Vec3 Quantizer::position(const Point& point) const {
  return glm::dvec3(point[0], point[1], point[2]) * metres_per_step_;
}

Point rescaled(Point point, int from, int to) {
  for (std::int32_t& value : point) {
    const std::int64_t finest = std::abs(std::int64_t{value}) << from;
    const std::int64_t size = (finest + (1 << to) / 2) >> to;
    value = static_cast<std::int32_t>(value < 0 ? -size : size);
  }
  return point;
}

Quat rotation(const Point& point) {
  // With w at or above zero a rotation has one spelling, and the identity is exact.
  const std::int64_t sign = point[6] < 0 ? -1 : 1;
  const auto part = [&](std::size_t i) { return static_cast<double>(sign * point[i]); };
  const glm::dquat q(part(6), part(3), part(4), part(5));
  return Quat(glm::normalize(q));  // Zero becomes the identity.
}

}  // namespace tickwire::packed
