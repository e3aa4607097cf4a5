#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "physics/geometry/triangles.hpp"

class btCollisionShape;

namespace tickwire::physics {

/// Two-sided triangles, which one of Bullet's concave shapes holds too.
class Surface {
 public:
  static std::unique_ptr<Surface> mesh(std::span<const float> vertices,
                                       std::span<const std::uint32_t> indices);
  /// `holes` are the indices of cells that have no triangles, counted row by row.
  static std::unique_ptr<Surface> heightfield(int columns, int rows, std::span<const float> heights,
                                              float spacing, std::span<const std::uint32_t> holes);
  virtual ~Surface() = default;

  [[nodiscard]] virtual btCollisionShape& shape() = 0;
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  /// Appends the triangles that may lie in a volume.
  virtual void find_near(const SweptVolume& volume, std::vector<NearTriangle>& near) const = 0;
  /// The first hit before time `horizon`, for a ray that takes unit time.
  [[nodiscard]] virtual std::optional<RayHit> cast_ray(Quad from, Quad travel,
                                                       float horizon) const = 0;

 protected:
  Bounds bounds_;
};

}  // namespace tickwire::physics
