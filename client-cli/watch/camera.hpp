#pragma once

#include <limits>

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include "common/body_state.hpp"

namespace tickwire::cli {

struct Box {
  Vec3 min{std::numeric_limits<float>::max()};
  Vec3 max{std::numeric_limits<float>::lowest()};

  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] Vec3 centre() const { return (min + max) / 2.F; }
  void add(Vec3 point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
};

/// From the world to pixels: x to the right, y down and z towards the viewer.
struct Projection {
  glm::mat3 turn_and_scale;
  Vec3 focus;
  Vec3 screen_centre;

  Vec3 operator()(Vec3 point) const { return turn_and_scale * (point - focus) + screen_centre; }
  bool operator==(const Projection&) const = default;
};

/// An orthographic view from above and to one side.
class Camera {
 public:
  void turn(float yaw, float pitch);
  void zoom(float factor) { zoom_ *= factor; }

  /// As an input's: forward is away from the viewer.
  [[nodiscard]] float yaw() const { return yaw_; }

  /// Fits the box on a screen of this size.
  [[nodiscard]] Projection frame(const Box& box, glm::ivec2 pixels) const;

 private:
  float yaw_ = 0.45F;
  float pitch_ = 0.55F;
  float zoom_ = 1;
};

}  // namespace tickwire::cli
