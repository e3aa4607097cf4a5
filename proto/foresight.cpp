#include "proto/foresight.hpp"

#include "proto/mover.pb.h"
#include "proto/vectors.hpp"

namespace tickwire {
namespace {

constexpr Vec3 kUp{0, 1, 0};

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

void assign_unless(Vec3 usual, Floats* list, Vec3 vector) {
  if (vector != usual) assign(list, vector);
}

}  // namespace

void Foresight::step(const CharacterSettings& settings, const Intent& intent, float seconds) {
  const Vec3 start = state.position;
  AmongPlanes surroundings(planes, start);
  step_character(state, settings, intent, seconds, surroundings);
  for (MoverPlane& plane : planes) {
    plane.gap += glm::dot(plane.normal, state.position - start - plane.velocity * seconds);
  }
}

Foresight to_foresight(const pb::MoverState& message) {
  Foresight foresight{
      {to_vec3(message.position()), to_vec3(message.velocity()), to_vec3(message.carry()),
       message.grounded(), to_vec3(message.ground_normal(), kUp), message.gravity()},
      {}};
  for (const auto& plane : message.planes()) {
    foresight.planes.push_back(
        {to_vec3(plane.normal(), kUp), plane.gap(), to_vec3(plane.velocity())});
  }
  return foresight;
}

void assign(pb::MoverState& message, const Foresight& foresight) {
  const MoverState& state = foresight.state;
  message.Clear();
  assign(message.mutable_position(), state.position);
  assign_unless(Vec3(0), message.mutable_velocity(), state.velocity);
  assign_unless(Vec3(0), message.mutable_carry(), state.carry);
  message.set_grounded(state.grounded);
  assign_unless(kUp, message.mutable_ground_normal(), state.ground_normal);
  message.set_gravity(state.gravity);
  for (const MoverPlane& plane : foresight.planes) {
    auto& added = *message.add_planes();
    assign_unless(kUp, added.mutable_normal(), plane.normal);
    added.set_gap(plane.gap);
    assign_unless(Vec3(0), added.mutable_velocity(), plane.velocity);
  }
}

CharacterSettings to_settings(const pb::Character& message) {
  CharacterSettings settings;
  if (message.has_speed()) settings.speed = message.speed();
  if (message.has_acceleration()) settings.acceleration = message.acceleration();
  if (message.has_air_acceleration()) settings.air_acceleration = message.air_acceleration();
  if (message.has_jump_speed()) settings.jump_speed = message.jump_speed();
  if (message.has_max_slope()) settings.max_slope = message.max_slope();
  if (message.has_step_height()) settings.step_height = message.step_height();
  if (message.has_push_force()) settings.push_force = message.push_force();
  return settings;
}

BallSettings to_settings(const pb::Ball& message) {
  BallSettings settings;
  if (message.has_speed()) settings.speed = message.speed();
  if (message.has_acceleration()) settings.acceleration = message.acceleration();
  if (message.has_jump_speed()) settings.jump_speed = message.jump_speed();
  return settings;
}

}  // namespace tickwire
