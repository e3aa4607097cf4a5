#include "common/mover/mover.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tickwire {
namespace {

constexpr Vec3 kUp{0, 1, 0};
constexpr float kTiny = 1e-5F;
constexpr float kLeeway = 0.005F;  // So that a step or a slope of exactly the limit is climbed.

Vec3 level(Vec3 v) { return {v.x, 0, v.z}; }

Vec3 at_most(Vec3 v, float length) {
  const float own = glm::length(v);
  return own > length ? v * (length / own) : v;
}

/// The walls met so far in one move.
class Corner {
 public:
  static constexpr int kCapacity = 4;

  void add(Vec3 normal) { normals_[count_++] = normal; }

  /// The part of a vector that leads into none of them: along the newest, a crease, or nowhere.
  [[nodiscard]] Vec3 allowed(Vec3 wanted) const {
    const Vec3 newest = normals_[count_ - 1];
    Vec3 result = wanted - newest * std::min(glm::dot(wanted, newest), 0.F);
    bool is_in_crease = false;
    for (int i = 0; i < count_ - 1; ++i) {
      const Vec3 crease = glm::cross(newest, normals_[i]);
      const float length2 = glm::dot(crease, crease);
      if (glm::dot(result, normals_[i]) > -kTiny || length2 < kTiny) continue;
      if (is_in_crease) return Vec3(0);
      is_in_crease = true;
      result = crease * (glm::dot(wanted, crease) / length2);
    }
    return result;
  }

 private:
  std::array<Vec3, kCapacity> normals_{};
  int count_ = 0;
};

class Stride {
 public:
  Stride(MoverState& state, const CharacterSettings& settings, float seconds, Surroundings& around)
      : state_(state), settings_(settings), seconds_(seconds), around_(around) {}

  std::optional<Obstacle> take(const Intent& intent) {
    leave_overlaps();
    const bool has_grip = state_.grounded && state_.velocity.y <= 0;
    const float gain = (has_grip ? settings_.acceleration : settings_.air_acceleration) * seconds_;
    wish_ = intent.direction() * settings_.speed;
    state_.velocity += at_most(wish_ - level(state_.velocity), gain);
    if (intent.jump && settings_.jump_speed > 0 && (state_.grounded || is_wedged())) {
      state_.velocity.y = settings_.jump_speed;
    }

    const bool walks = state_.grounded && state_.velocity.y <= 0;
    if (!walks) leave_ground();
    const std::optional<Obstacle> ground = walks ? walk() : fly();
    if (ground) {
      // Landing on something that moves does not change its speed through the world.
      if (!walks) state_.velocity += state_.carry - ground->velocity;
      state_.velocity.y = 0;
      state_.carry = ground->velocity;
      state_.ground_normal = ground->footing;
      state_.grounded = true;
    } else {
      leave_ground();
    }
    slide(state_.position, state_.carry * seconds_, ground ? ground->id : 0);
    return ground;
  }

 private:
  /// Goes as far as it can in a straight line, and leaves in `move` what remains.
  std::optional<Obstacle> advance(Vec3& position, Vec3& move, std::uint32_t ignore = 0) {
    const float length = glm::length(move);
    if (length < kTiny) return std::nullopt;
    const auto obstacle = around_.sweep(position, move, ignore);
    const Vec3 done = obstacle ? move * (obstacle->distance / length) : move;
    position += done;
    move -= done;
    return obstacle;
  }

  std::optional<Obstacle> shift(Vec3& position, Vec3 move) { return advance(position, move); }

  void slide(Vec3& position, Vec3 move, std::uint32_t ignore) {
    Corner corner;
    for (int i = 0; i < Corner::kCapacity; ++i) {
      const auto obstacle = advance(position, move, ignore);
      if (!obstacle) return;
      corner.add(obstacle->normal);
      move = corner.allowed(move);
    }
  }

  /// Ground lifts it straight up, since any other way out would creep downhill.
  void leave_overlaps() {
    for (int i = 0; i < Corner::kCapacity; ++i) {
      const auto overlap = around_.deepest_overlap(state_.position);
      if (!overlap) return;
      const bool lifts = is_ground(*overlap, settings_) && overlap->normal.y > 0.5F;
      const Vec3 way_out = lifts ? kUp / overlap->normal.y : overlap->normal;
      slide(state_.position, way_out * overlap->distance, overlap->id);
    }
  }

  /// Between two slopes too steep to stand on, it could otherwise never get out.
  bool is_wedged() {
    constexpr float kProbe = 0.05F;
    Vec3 lower = state_.position;
    slide(lower, -kProbe * kUp, 0);
    return state_.velocity.y <= 0 && state_.position.y - lower.y < kProbe / 10;
  }

  /// It keeps the level speed of its platform, so that a jump comes down where it began.
  void leave_ground() {
    state_.velocity.y += state_.carry.y;
    state_.carry.y = 0;
    state_.grounded = false;
  }

  /// Keeps what the walls allow of the velocity. The newest may give way.
  void meet(const Obstacle& wall, Vec3 normal, Corner& corner) {
    const Vec3 gives = around_.shove(wall, wish_ + state_.carry) - state_.carry;
    const float giving =
        std::clamp(glm::dot(gives, normal), std::min(glm::dot(state_.velocity, normal), 0.F), 0.F);
    corner.add(normal);
    state_.velocity = corner.allowed(state_.velocity - normal * giving) + normal * giving;
  }

  std::optional<Obstacle> walk() {
    const auto along = [](Vec3 move, Vec3 slope) {
      return Vec3(move.x, -glm::dot(level(move), slope) / slope.y, move.z);
    };
    const Vec3 start = state_.position;
    Vec3 slope = state_.ground_normal;
    Vec3 move = along(state_.velocity * seconds_, slope);
    Corner corner;
    for (int i = 0; i < Corner::kCapacity; ++i) {
      const auto obstacle = advance(state_.position, move);
      if (!obstacle) break;
      if (obstacle->normal.y >= std::cos(settings_.max_slope + kLeeway)) {
        slope = obstacle->normal;
      } else if (const auto top = climb(level(move))) {
        return top;
      } else {
        // Whatever is too steep counts as upright, or it would be climbed by leaning on it.
        const Vec3 facing = level(obstacle->normal);
        if (glm::length(facing) < kTiny) break;
        meet(*obstacle, glm::normalize(facing), corner);
        move = corner.allowed(level(move));
      }
      move = along(move, slope);
    }

    // It keeps to the ground over crests and down steps.
    const float stride = glm::length(state_.position - start);
    Vec3 lower = state_.position;
    const auto ground =
        shift(lower, -(std::max(settings_.step_height, 2 * stride) + kLeeway) * kUp);
    if (!ground || !is_ground(*ground, settings_)) return std::nullopt;
    state_.position = lower;
    return ground;
  }

  /// Up, forward and down again, if that ends on ground no more than a step higher.
  std::optional<Obstacle> climb(Vec3 move) {
    Vec3 position = state_.position;
    shift(position, (settings_.step_height + kLeeway) * kUp);
    const auto blocker = shift(position, move);
    if (blocker && blocker->distance < glm::length(move) / 2) return std::nullopt;
    const auto top = shift(position, (state_.position.y - position.y) * kUp);
    if (!top || !is_ground(*top, settings_)) return std::nullopt;

    Vec3 lower = state_.position;
    const auto base = shift(lower, -(settings_.step_height + kLeeway) * kUp);
    const float base_height = lower.y + (base && is_ground(*base, settings_) ? base->height : 0);
    if (position.y + top->height - base_height > settings_.step_height + kLeeway)
      return std::nullopt;
    state_.position = position;
    return top;
  }

  std::optional<Obstacle> fly() {
    const float fall = state_.gravity * seconds_;
    Vec3 move = (state_.velocity - fall / 2 * kUp) * seconds_;
    state_.velocity.y -= fall;
    Corner corner;
    for (int i = 0; i < Corner::kCapacity; ++i) {
      const auto obstacle = advance(state_.position, move);
      if (!obstacle) break;
      if (is_ground(*obstacle, settings_) && state_.velocity.y <= obstacle->velocity.y) {
        // The rest of the move is a walk, so that landing costs no ground.
        const Vec3 velocity = state_.velocity;
        state_.velocity = level(move) / seconds_;
        state_.ground_normal = obstacle->footing;
        const auto ground = walk();
        state_.velocity = velocity;
        return ground;
      }
      const float rising = std::max(state_.velocity.y, 0.F);
      // A steep slope is no ski jump. Nor does it break a fall, unless it makes a crease.
      const float most_rise = i == 0 ? state_.velocity.y : rising;
      meet(*obstacle, obstacle->normal, corner);
      state_.velocity.y = std::min(state_.velocity.y, most_rise);
      move = corner.allowed(move);
      // Nor can a steep one be climbed by pressing against it.
      if (rising == 0 && move.y > 0) move = corner.allowed(-fall * seconds_ * kUp);
    }
    return std::nullopt;
  }

  MoverState& state_;
  const CharacterSettings& settings_;
  float seconds_;
  Surroundings& around_;
  Vec3 wish_{0};
};

}  // namespace

Vec3 Intent::direction() const {
  const float sine = std::sin(yaw);
  const float cosine = std::cos(yaw);
  return at_most({move.x * cosine + move.y * sine, 0, move.y * cosine - move.x * sine}, 1);
}

bool is_ground(const Obstacle& obstacle, const CharacterSettings& settings) {
  const float least = std::cos(settings.max_slope + kLeeway);
  return obstacle.normal.y >= least ||
         (obstacle.footing.y >= least && obstacle.height <= settings.step_height + kLeeway);
}

std::optional<Obstacle> step_character(MoverState& state, const CharacterSettings& settings,
                                       const Intent& intent, float seconds,
                                       Surroundings& surroundings) {
  return Stride(state, settings, seconds, surroundings).take(intent);
}

}  // namespace tickwire
