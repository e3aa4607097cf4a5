#pragma once

#include <cstdint>
#include <vector>

#include "physics/api/world.hpp"

namespace tickwire::physics {

/// A busy scene with every kind of shape, joint, mover and command, within 40 m of its origin.
/// It is made from exact arithmetic alone, so that every platform begins with the same bits.
class Fairground {
 public:
  Fairground(World& world, Vec3 origin);

  /// Gives the commands that come before a tick's step.
  void play(int tick);

 private:
  void add_grounds();
  void add_rain();
  void add_stacks();
  void add_joints();
  void add_movers();
  void meddle(int turn);

  BodyId add(const Shape& shape, Vec3 position, const Properties& properties = {});
  BodyId any_loose_body();
  /// These draw from -1 to 1.
  float draw();
  Vec3 draw_vector();
  Quat draw_rotation();

  World& world_;
  Vec3 origin_;
  std::uint32_t seed_ = 1;
  std::vector<Shape> solids_;
  std::vector<BodyId> loose_;
  std::vector<BodyId> steered_;
  JointId servo_{};
};

}  // namespace tickwire::physics
