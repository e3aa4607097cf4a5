#include "common/mover/plane_prediction.hpp"

#include <algorithm>

namespace tickwire {
namespace {

class AmongPlanes final : public Surroundings {
 public:
  AmongPlanes(const std::vector<MoverPlane>& planes, Vec3 origin)
      : planes_(planes), origin_(origin) {}

  std::optional<Obstacle> sweep(Vec3 from, Vec3 move, std::uint32_t ignore) override {
    std::optional<Obstacle> first;
    float soonest = 0;
    for (std::uint32_t id = 1; id <= planes_.size(); ++id) {
      const float gap = std::max(gap_to(id, from), 0.F);
      const float closing = -glm::dot(planes_[id - 1].normal, move);
      if (id == ignore || closing < gap + kBrush) continue;
      const float when = (gap + kTie) / closing;
      if (first && when >= soonest) continue;
      first = obstacle(id, glm::length(move) * gap / closing);
      soonest = when;
    }
    return first;
  }

  std::optional<Obstacle> deepest_overlap(Vec3 position) override {
    std::optional<Obstacle> deepest;
    for (std::uint32_t id = 1; id <= planes_.size(); ++id) {
      const float depth = -gap_to(id, position);
      if (depth > (deepest ? deepest->distance : kBrush)) deepest = obstacle(id, depth);
    }
    return deepest;
  }

 private:
  static constexpr float kBrush = 5e-4F;  // What goes no deeper than this does not count.
  // Of two planes that both touch, the one met more squarely comes first, whatever the rounding.
  static constexpr float kTie = 2e-5F;

  [[nodiscard]] float gap_to(std::uint32_t id, Vec3 position) const {
    return planes_[id - 1].gap + glm::dot(planes_[id - 1].normal, position - origin_);
  }

  [[nodiscard]] Obstacle obstacle(std::uint32_t id, float distance) const {
    const MoverPlane& plane = planes_[id - 1];
    return {id, distance, plane.normal, plane.normal, 0, plane.velocity};
  }

  const std::vector<MoverPlane>& planes_;
  Vec3 origin_;
};

}  // namespace

void PlanePrediction::step(const CharacterSettings& settings, const Intent& intent, float seconds) {
  const Vec3 start = state.position;
  AmongPlanes surroundings(planes, start);
  steer_character(state, settings, intent, seconds);
  move_character(state, settings, seconds, surroundings);
  for (MoverPlane& plane : planes) {
    plane.gap += glm::dot(plane.normal, state.position - start - plane.velocity * seconds);
  }
}

}  // namespace tickwire
