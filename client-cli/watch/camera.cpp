#include "client-cli/watch/camera.hpp"

#include <algorithm>

namespace tickwire::cli {
namespace {

// In metres, so that one small body is shown with some of what is around it.
constexpr float kSmallestHalfExtent = 1.5F;

}  // namespace

void Camera::turn(float yaw, float pitch) {
  yaw_ += yaw;
  pitch_ = std::clamp(pitch_ + pitch, 0.F, glm::half_pi<float>());
}

Projection Camera::frame(const Box& box, glm::ivec2 pixels) const {
  glm::mat3 turn =
      glm::mat3_cast(glm::angleAxis(pitch_, Vec3(1, 0, 0)) * glm::angleAxis(-yaw_, Vec3(0, 1, 0)));
  const Vec3 half = box.empty() ? Vec3(0) : (box.max - box.min) / 2.F;
  Vec3 reach(0);
  for (int axis = 0; axis < 3; ++axis) {
    turn[axis].y *= -1;
    reach += glm::abs(turn[axis]) * half[axis];
  }
  const glm::vec2 centre = glm::vec2(pixels) / 2.F;
  const glm::vec2 fit = centre / glm::max(glm::vec2(reach), kSmallestHalfExtent);
  return {.turn_and_scale = turn * (std::min(fit.x, fit.y) * zoom_),
          .focus = box.centre(),
          .screen_centre = Vec3(centre, 0)};
}

}  // namespace tickwire::cli
