#pragma once

#include <cstdint>
#include <numbers>
#include <optional>

#include <glm/vec2.hpp>

#include "common/math/rotation.hpp"

// The one character mover. The server runs it among real shapes, and a client among planes.
namespace tickwire {

struct Intent {
  glm::vec2 move{0};  // X and Z, in the frame turned by the yaw. Longer than 1 counts as 1.
  float yaw = 0;      // About +Y. At 0, forward is -Z.
  bool jump = false;
  float pitch = 0;  // Upward. It counts for a character that swims or flies.

  /// In world axes.
  [[nodiscard]] Vec3 direction() const;
  bool operator==(const Intent&) const = default;
};

struct CharacterSettings {
  /// Gravity pulls only a character that walks.
  enum class Mode : std::uint8_t { kWalk, kClimb, kSwim, kFly };

  float speed = 5;
  float acceleration = 50;
  float air_acceleration = 15;
  float jump_speed = 5;
  float max_slope = std::numbers::pi_v<float> / 4;
  float step_height = 0.3F;
  float push_force = 500;
  Mode mode = Mode::kWalk;
  bool crouch = false;
  float crouch_scale = 0.6F;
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

  /// A character that has just jumped is still grounded, but no longer walks.
  [[nodiscard]] bool walks() const { return grounded && velocity.y <= 0; }
  /// It keeps the level speed of its platform, so that a jump comes down where it began.
  void leave_ground();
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
};

/// Whether a character can stand on it: a gentle slope, or the edge of one no higher than a step.
bool is_ground(const Obstacle& obstacle, const CharacterSettings& settings);

/// The first half of a step: the velocity changes toward what the intent asks for.
void steer_character(MoverState& state, const CharacterSettings& settings, const Intent& intent,
                     float seconds);

/// The second half moves it by its velocity and by `shift`, among things as they stand when the
/// step begins. Returns what it ends up standing on.
std::optional<Obstacle> move_character(MoverState& state, const CharacterSettings& settings,
                                       float seconds, Surroundings& surroundings,
                                       Vec3 shift = Vec3(0));

/// Moves a position as far as it can go, along whatever it meets apart from the one called
/// `ignore`.
void slide(Vec3& position, Vec3 move, std::uint32_t ignore, Surroundings& surroundings);

inline Vec3 horizontal(Vec3 v) { return {v.x, 0, v.z}; }

}  // namespace tickwire
