#pragma once

#include <cstdint>
#include <numbers>
#include <optional>

#include <glm/vec2.hpp>

#include "common/body_state.hpp"

// The one character mover. The server runs it among real shapes, and a client among planes.
namespace tickwire {

struct Intent {
  glm::vec2 move{0};  // X and Z, in the frame turned by the yaw. Longer than 1 counts as 1.
  float yaw = 0;      // About +Y. At 0, forward is -Z.
  bool jump = false;

  /// In world axes.
  [[nodiscard]] Vec3 direction() const;
  bool operator==(const Intent&) const = default;
};

struct CharacterSettings {
  float speed = 5;
  float acceleration = 50;
  float air_acceleration = 15;
  float jump_speed = 5;
  float max_slope = std::numbers::pi_v<float> / 4;
  float step_height = 0.3F;
  float push_force = 500;
};

struct BallSettings {
  float speed = 10;
  float acceleration = 20;
  float jump_speed = 5;
};

struct MoverState {
  Vec3 position{0};
  Vec3 velocity{0};  // Its own, apart from `carry`.
  Vec3 carry{0};     // The velocity of what it stands on, or last stood on.
  bool grounded = false;
  Vec3 ground_normal{0, 1, 0};
  float gravity = 0;  // Downward.
};

/// Something that a character has met.
struct Obstacle {
  std::uint32_t id = 0;  // From 1.
  float distance = 0;    // To it along a sweep. Of an overlap, the depth.
  Vec3 normal{0, 1, 0};
  Vec3 footing{0, 1, 0};  // At an edge, the normal of the surface on top; otherwise `normal`.
  float height = 0;       // Of the touch, above the character's feet.
  Vec3 velocity{0};
};

class Surroundings {
 public:
  virtual ~Surroundings() = default;

  /// The first thing in the way, apart from the one called `ignore`.
  virtual std::optional<Obstacle> sweep(Vec3 from, Vec3 move, std::uint32_t ignore) = 0;
  virtual std::optional<Obstacle> deepest_overlap(Vec3 position) = 0;
  /// Leans on an obstacle, wanting this velocity. Returns the obstacle's velocity afterwards.
  virtual Vec3 shove(const Obstacle& obstacle, Vec3 /*velocity*/) { return obstacle.velocity; }
};

/// Whether a character can stand on it: a gentle slope, or the edge of one no higher than a step.
bool is_ground(const Obstacle& obstacle, const CharacterSettings& settings);

/// Moves a character by one step, among things as they stand when the step begins.
/// Returns what it ends up standing on.
std::optional<Obstacle> step_character(MoverState& state, const CharacterSettings& settings,
                                       const Intent& intent, float seconds,
                                       Surroundings& surroundings);

}  // namespace tickwire
