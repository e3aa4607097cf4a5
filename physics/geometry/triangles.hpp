#pragma once

#include <array>
#include <optional>
#include <vector>

#include "physics/geometry/ray.hpp"
#include "physics/geometry/swept_volume.hpp"

namespace tickwire::physics {

/// Up to four triangles of a surface.
struct TrianglePack {
  std::array<Quad3, 3> corners;
  QuadMask ids;
  unsigned lanes;  // These are in use.
};

/// A triangle that a piece may touch.
struct NearTriangle {
  std::array<Vector, 3> corners;
  Quad offset;  // It leads from the piece to the triangle's middle, in the piece's frame.
  int id;
  float gap;     // The piece starts at least this far away.
  int side;      // It lies farthest beyond this one of the six sides of the piece's box.
  int area = 0;  // The matcher groups triangles by this.
};

/// Appends the triangles that no plane of their own or of the piece keeps out of the volume.
void keep_near(const TrianglePack& pack, const SweptVolume& volume,
               std::vector<NearTriangle>& near);

/// Tests a ray against triangles so that it cannot slip between two that share an edge, by the
/// method of Woop, Benthin and Wald: seen along the ray, both find the same area for that edge.
class TriangleRay {
 public:
  TriangleRay(Quad from, Quad travel, float horizon);

  [[nodiscard]] unsigned meets(const Boxes& boxes) const { return beam_.meets(boxes); }
  void test(const TrianglePack& pack);
  [[nodiscard]] const std::optional<RayHit>& first_hit() const { return first_hit_; }

 private:
  Beam beam_;
  Quad from_;
  Quad travel_;
  Quad3 view_;  // These are two directions across the ray, and the one in which time passes.
  float horizon_;
  std::optional<RayHit> first_hit_;
};

}  // namespace tickwire::physics
