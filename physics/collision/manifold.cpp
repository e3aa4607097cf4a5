#include "physics/collision/manifold.hpp"

namespace tickwire::physics {

void Manifold::choose_from(std::span<const ContactPoint> candidates, float slop, Quad spin) {
  if (candidates.size() <= kMaxPoints) {
    count = 0;
    for (const ContactPoint& point : candidates) slots[count++] = point;
    return;
  }

  float least_gap = kFar;
  for (const ContactPoint& point : candidates) least_gap = std::min(least_gap, point.gap);
  count = 0;
  const auto take_best = [&](const auto& score_of) {
    const ContactPoint* best = nullptr;
    float best_score = 0;
    for (const ContactPoint& point : candidates) {
      const float score = score_of(point);
      best = score > best_score ? &point : best;
      best_score = std::max(best_score, score);
    }
    if (best != nullptr) slots[count++] = *best;
    return best != nullptr;
  };

  // Among points that are level with the deepest, start from a corner and not from the middle.
  const Quad any = quad(candidates[0].arm_b);
  if (!take_best([&](const ContactPoint& point) {
        return point.gap <= least_gap + 0.1F * slop ? length2(quad(point.arm_b) - any) + 1e-30F : 0;
      })) {
    return;
  }

  // A point that is about to bear weight is worth more than one farther out. The far side of a
  // rocking body is about to, for its tilt makes up for that side's gap.
  const Quad first = quad(slots[0].arm_b);
  const float tilt = length(cross(spin, quad(normal)));
  const auto take_widest = [&](const auto& merit) {
    return take_best([&](const ContactPoint& point) {
      const Quad offset = quad(point.arm_b) - first;
      const float distance = length(offset);
      return merit(offset, distance) /
             (slop + std::max(point.gap - least_gap - tilt * distance, 0.F));
    });
  };
  if (!take_widest([](Quad /*offset*/, float distance) { return distance; })) return;

  const Quad second = quad(slots[1].arm_b) - first;
  const Quad across = cross(quad(normal), second);
  const float least_area = slop * length(second);
  if (!take_widest([&](Quad offset, float /*distance*/) {
        return std::abs(dot(across, offset)) - least_area;
      }))
    return;

  const Quad third = quad(slots[2].arm_b) - first;
  const Quad inward = quad(normal) * std::copysign(1.F, dot(across, third));
  const Quad3 outward = Quad3::of(second, third - second, -third, second).cross(Quad3::of(inward));
  const Quad edges = outward.dot(Quad3::of(Quad{}, second, third));
  take_widest([&](Quad offset, float /*distance*/) {
    return greatest_lane(outward.dot(offset) - edges)[0] - least_area;
  });
}

void Manifold::inherit_forces(const Manifold& old) {
  friction += old.friction;
  if (count == 1) {
    slots[0].force += old.force();
    return;
  }
  const auto arm = [&](int index) { return quad(slots[std::min(index, count - 1)].arm_b); };
  const Quad3 arms = Quad3::of(arm(0), arm(1), arm(2), arm(3));
  for (const ContactPoint& source : old.points()) {
    const Quad3 offsets = arms - Quad3::of(quad(source.arm_b));
    slots[place_of_greatest(-offsets.dot(offsets))].force += source.force;
  }
}

}  // namespace tickwire::physics
