#pragma once

#include <array>
#include <span>

#include "physics/geometry/math.hpp"

namespace tickwire::physics {

struct ContactPoint {
  Vector arm_a;  // From each body's centre of mass to its own surface.
  Vector arm_b;
  float gap;    // At the start of the step; after the solver has run, at its end.
  float force;  // Kept from step to step, as the solver's first guess.
};

/// Where two bodies touch, or may within the step, along one normal.
struct Manifold {
  static constexpr int kMaxPoints = 4;

  Vector normal = zero();  // From a to b.
  Twist friction;          // The force and the torque on b, kept like a point's force.
  float impulse = 0;       // Along the normal, over the whole step.
  float first_time = 0;    // The share of the step that passed before there was any impulse.
  int count = 0;
  std::array<ContactPoint, kMaxPoints> slots;

  [[nodiscard]] std::span<ContactPoint> points() { return std::span(slots).first(count); }
  [[nodiscard]] std::span<const ContactPoint> points() const {
    return std::span(slots).first(count);
  }

  /// A large world's manifolds do not fit in the cache.
  void prefetch() const {
    __builtin_prefetch(this);
    for (const ContactPoint& slot : slots) __builtin_prefetch(&slot.force);
  }

  [[nodiscard]] const ContactPoint& deepest() const {
    return *std::ranges::min_element(points(), {}, &ContactPoint::gap);
  }

  [[nodiscard]] float force() const {
    float total = 0;
    for (const ContactPoint& point : points()) total += point.force;
    return total;
  }

  /// Negative while the point closes.
  [[nodiscard]] float opening(const ContactPoint& point, const Twist& a, const Twist& b) const {
    return (b.at(point.arm_b) - a.at(point.arm_a)).dot(normal);
  }

  /// Takes the few of these points that hold a body best: the deepest, and a wide footing.
  void choose_from(std::span<const ContactPoint> candidates, float slop);
  /// Each old point hands its force to the nearest new one.
  void inherit_forces(const Manifold& old);
};

}  // namespace tickwire::physics
