#pragma once

#include <array>
#include <cstdint>

#include "physics/geometry/polytope.hpp"

class btConvexShape;

namespace tickwire::physics {

/// A convex piece around its own origin: a core, grown by `rounding`. A sphere's core is a point
/// and a capsule's is a segment along Y.
struct Convex {
  enum class Kind : std::uint8_t { kTriangle, kHull, kCylinder, kBox, kCapsule, kSphere };
  static constexpr int kKinds = 6;

  Kind kind = Kind::kSphere;
  float rounding = 0;
  float inner_radius = 0;  // Of the largest ball inside.
  float core_radius = 0;   // How far the core reaches.
  Vector half = zero();    // Of the box around the core.
  const btConvexShape* shape = nullptr;
  const Polytope* polytope = nullptr;
  std::array<Vector, 3> triangle;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] Vector triangle_normal() const {
    return (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).normalized();
  }
  /// The core's farthest point in a direction.
  [[nodiscard]] Vector support(const Vector& direction) const {
    if (is(Kind::kHull)) return polytope->vertices[polytope->farthest(direction)];
    if (is(Kind::kCylinder)) return cylinder_support(direction);
    if (!is(Kind::kTriangle)) return from_quad(quad(direction) < 0 ? -quad(half) : quad(half));
    const Vector heights = direction.dot3(triangle[0], triangle[1], triangle[2]);
    const int higher = static_cast<int>(heights.y() > heights.x());
    return triangle[heights.z() > heights[higher] ? 2 : higher];
  }
  [[nodiscard]] Vector cylinder_support(const Vector& direction) const;
};

/// A convex piece in some frame.
struct Placed {
  const Convex& convex;
  const Frame& frame;

  [[nodiscard]] const Vector& centre() const { return frame.getOrigin(); }
  [[nodiscard]] Vector axis(int index) const { return frame.getBasis().getColumn(index); }
  [[nodiscard]] Vector support(const Vector& direction) const {
    return frame * convex.support(direction * frame.getBasis());
  }
  [[nodiscard]] Bounds bounds() const {
    return Bounds::around(centre(),
                          frame.getBasis().absolute() * convex.half + splat(convex.rounding));
  }
};

/// A point, a segment, or a polygon that runs anticlockwise about its normal.
struct Outline {
  static constexpr int kCapacity = 2 * kMaxFaceCorners;  // Room for one face clipped by another.

  int count = 0;
  Vector normal = zero();
  std::array<Vector, kCapacity> corners;

  void add(const Vector& corner) {
    if (count < kCapacity) corners[count++] = corner;
  }
};

/// The side of the core that faces most nearly in a direction.
void find_side(const Placed& piece, const Vector& direction, Outline& side);

/// The inner radius of the smaller of two pieces, not counting triangles, which have none.
inline float smaller_size(float a, float b) { return a > 0 && b > 0 ? std::min(a, b) : a + b; }

/// An overlap too small to matter between things of this size: a millimetre, or less if tiny.
inline float slop_for(float size) { return std::clamp(0.05F * size, 1e-5F, 1e-3F); }
inline float slop_between(const Convex& a, const Convex& b) {
  return slop_for(smaller_size(a.inner_radius, b.inner_radius));
}

}  // namespace tickwire::physics
