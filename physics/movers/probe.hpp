#pragma once

#include <vector>

#include "common/mover/foresight.hpp"
#include "physics/collision/space.hpp"
#include "physics/collision/sweep.hpp"
#include "physics/world/body_graph.hpp"

namespace tickwire::physics {

/// Feels out the real shapes around one character.
class Probe final : public Surroundings {
 public:
  Probe(BodyGraph& graph, Space& space, Body& body, const CharacterSettings& settings);

  std::optional<Obstacle> sweep(Vec3 from, Vec3 move, std::uint32_t ignore) override;
  std::optional<Obstacle> deepest_overlap(Vec3 position) override;
  Vec3 shove(const Obstacle& obstacle, Vec3 velocity) override;

  /// The ground below, what lies ahead, and the walls around.
  [[nodiscard]] std::vector<MoverPlane> planes_around(const MoverState& state,
                                                      const Intent& intent);

 private:
  struct Near {
    Obstacle obstacle;  // Its distance is the gap.
    bool is_face;
  };

  [[nodiscard]] bool blocks(const Body& other) const;
  [[nodiscard]] Frame frame_at(Vec3 position) const;
  [[nodiscard]] Obstacle describe(const Body& other, Vec3 position, const Vector& point,
                                  const Vector& normal, float distance) const;
  [[nodiscard]] Vec3 normal_of_chord(Vec3 tangent, const MoverState& state);
  /// Nearest first.
  [[nodiscard]] std::vector<Near> find_near(Vec3 position, float reach);
  [[nodiscard]] Body& body_of(const Obstacle& obstacle) const;

  BodyGraph& graph_;
  Space& space_;
  Body& body_;
  const CharacterSettings& settings_;
  float feet_;       // From the origin.
  float push_left_;  // The impulse that it can still give in this step.
};

}  // namespace tickwire::physics
