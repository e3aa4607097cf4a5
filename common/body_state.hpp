#pragma once

#include <cstdint>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

namespace tickwire {

using Vec3 = glm::vec3;
using Quat = glm::quat;  // Its constructor takes w first; the schema lists w last.

inline constexpr Quat kNoRotation{1, 0, 0, 0};

/// The number of steps that a world has taken.
using Tick = std::uint64_t;

/// Ids count from 1 and are never reused within an epoch.
enum class BodyId : std::uint32_t {};
enum class JointId : std::uint32_t {};
enum class PlayerId : std::uint32_t {};

struct Pose {
  Vec3 position{0};
  Quat rotation = kNoRotation;

  bool operator==(const Pose&) const = default;
};

struct BodyState {
  BodyId id{};
  Vec3 position{0};
  Quat rotation = kNoRotation;
  Vec3 velocity{0};  // Of the centre of mass.
  Vec3 angular_velocity{0};
  std::uint32_t teleports = 0;  // Clients never interpolate across a change of this count.
  bool asleep = false;

  bool operator==(const BodyState&) const = default;
};

}  // namespace tickwire
