#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "physics/geometry/math.hpp"

class btCollisionShape;
class btTriangleCallback;

namespace tickwire::physics {

/// Two-sided triangles in one of Bullet's concave shapes.
class Surface {
 public:
  struct RayHit {
    float time;
    Vector normal;
  };

  static std::unique_ptr<Surface> mesh(std::span<const float> vertices,
                                       std::span<const std::uint32_t> indices);
  static std::unique_ptr<Surface> heightfield(int columns, int rows, std::span<const float> heights,
                                              float spacing);
  virtual ~Surface() = default;

  [[nodiscard]] virtual btCollisionShape& shape() = 0;
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  /// Reports once each triangle that a box may meet as it travels.
  virtual void visit(const Bounds& box, const Vector& travel, btTriangleCallback& visitor) = 0;
  /// The first hit before time `horizon`, for a ray that takes unit time.
  std::optional<RayHit> cast_ray(const Vector& from, const Vector& travel, float horizon);

 protected:
  Bounds bounds_;
};

}  // namespace tickwire::physics
