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

/// A surface whose class has a `tree()` of four-way nodes, and can `unpack(leaf, visit)`.
template <typename Self>
class TreeSurface : public Surface {
 public:
  void find_near(const SweptVolume& volume, std::vector<NearTriangle>& near) const final {
    visit_packs(volume, [&](const TrianglePack& pack) { keep_near(pack, volume, near); });
  }

  [[nodiscard]] std::optional<RayHit> cast_ray(Quad from, Quad travel, float horizon) const final {
    TriangleRay ray(from, travel, horizon);
    visit_packs(ray, [&](const TrianglePack& pack) { ray.test(pack); });
    return ray.first_hit();
  }

 private:
  template <typename Probe, typename Visitor>
  void visit_packs(const Probe& probe, const Visitor& visit) const {
    const Self& self = static_cast<const Self&>(*this);
    visit_leaves_met(self.tree(), probe, [&](auto leaf) { self.unpack(leaf, visit); });
  }
};

}  // namespace tickwire::physics
