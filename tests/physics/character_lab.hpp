#pragma once

#include "tests/physics/lab.hpp"

namespace tickwire::physics {

inline constexpr float kWalkerMass = 70;
inline constexpr Intent kGoEast{.move = {1, 0}};

/// A world with a floor, for characters and what they meet.
class CharacterLab : public Lab {
 public:
  explicit CharacterLab(const WorldDef& world = {}) : Lab(world) { add_floor(); }

  BodyId add_character(Vec3 feet, const CharacterSettings& settings = {},
                       const Shape& shape = Shape::capsule(0.4F, 1.8F)) {
    const BodyId id = spawn({.shape = shape,
                             .position = feet + 0.9F * kUp,
                             .properties = {.motion = Motion::kKinematic, .mass = kWalkerMass}});
    set_mover(id, settings);
    return id;
  }

  BodyId add_block(Vec3 min, Vec3 max, const Properties& properties = kStatic) {
    return spawn(
        {.shape = Shape::box(max - min), .position = (min + max) / 2.F, .properties = properties});
  }

  JointId add_rope(BodyId from, std::optional<BodyId> to, Vec3 end, float length) {
    return add_joint({.type = JointType::kDistance,
                      .a = from,
                      .b = to,
                      .anchor = position(from),
                      .anchor_b = end,
                      .settings = {.min = 0, .max = length}});
  }

  [[nodiscard]] Vec3 feet(BodyId id) const { return position(id) - 0.9F * kUp; }
  [[nodiscard]] bool grounded(BodyId id) const { return mover_state(id).grounded; }
};

}  // namespace tickwire::physics
