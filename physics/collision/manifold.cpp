#include "physics/collision/manifold.hpp"

namespace tickwire::physics {

void Manifold::choose_from(std::span<const ContactPoint> candidates, float slop) {
  if (candidates.size() <= kMaxPoints) {
    count = static_cast<int>(candidates.size());
    std::ranges::copy(candidates, slots.begin());
    return;
  }

  const float least_gap = std::ranges::min(candidates, {}, &ContactPoint::gap).gap;
  count = 0;
  const auto take_best = [&](const auto& merit) {
    const ContactPoint* best = nullptr;
    float best_score = 0;
    for (const ContactPoint& point : candidates) {
      // A point that is about to bear weight is worth more than one farther out.
      const float score = merit(point.arm_b) / (slop + point.gap - least_gap);
      if (score > best_score) {
        best_score = score;
        best = &point;
      }
    }
    if (best != nullptr) slots[count++] = *best;
  };

  // Among points that are level with the deepest, start from a corner and not from the middle.
  const Vector& any = candidates[0].arm_b;
  slots[count++] = *std::ranges::max_element(candidates, {}, [&](const ContactPoint& point) {
    return point.gap < least_gap + 0.1F * slop ? point.arm_b.distance2(any) : -1;
  });
  const Vector first = slots[0].arm_b;
  take_best([&](const Vector& arm) { return arm.distance(first); });
  if (count < 2) return;

  const Vector second = slots[1].arm_b;
  const auto area = [&](const Vector& from, const Vector& to, const Vector& arm) {
    return normal.triple(to - from, arm - from);
  };
  const float least_area = slop * first.distance(second);
  take_best([&](const Vector& arm) { return std::abs(area(first, second, arm)) - least_area; });
  if (count < 3) return;

  const Vector third = slots[2].arm_b;
  const float outward = -std::copysign(1.F, area(first, second, third));
  take_best([&](const Vector& arm) {
    return std::max({outward * area(first, second, arm), outward * area(second, third, arm),
                     outward * area(third, first, arm)}) -
           least_area;
  });
}

void Manifold::inherit_forces(const Manifold& old) {
  friction += old.friction;
  if (count == 1) {
    slots[0].force += old.force();
    return;
  }
  for (const ContactPoint& source : old.points()) {
    if (source.force == 0) continue;
    std::ranges::min_element(points(), {}, [&](const ContactPoint& point) {
      return point.arm_b.distance2(source.arm_b);
    })->force += source.force;
  }
}

}  // namespace tickwire::physics
