#include "physics/geometry/convex.hpp"

#include <numbers>

#include <BulletCollision/CollisionShapes/btConvexShape.h>

namespace tickwire::physics {
namespace {

void add_box_side(const Placed& box, const Vector& local, Outline& side) {
  const int axis = local.closestAxis();
  const float sign = std::copysign(1.F, local[axis]);
  const int next = (axis + 1) % 3;
  const int last = (axis + 2) % 3;
  side.normal = box.axis(axis) * sign;
  const Vector middle = box.centre() + side.normal * box.convex.half[axis];
  const Vector across = box.axis(next) * (box.convex.half[next] * sign);
  const Vector up = box.axis(last) * box.convex.half[last];
  side.add(middle + across + up);
  side.add(middle - across + up);
  side.add(middle - across - up);
  side.add(middle + across - up);
}

void add_segment(const Placed& piece, const Vector& offset, Outline& side) {
  const Vector half(0, piece.convex.half.y(), 0);
  side.add(piece.frame * (offset - half));
  side.add(piece.frame * (offset + half));
}

void add_cylinder_side(const Placed& cylinder, const Vector& local, Outline& side) {
  const Vector& half = cylinder.convex.half;
  const Vector radial(local.x(), 0, local.z());
  if (radial.length2() > squared(local.y())) {
    add_segment(cylinder, radial.normalized() * half.x(), side);
    return;
  }
  // A tilted cap starts at its lowest point. While that is within a slop of a fixed corner, the
  // corners keep still: a contact that runs round the rim would keep it rocking for ever.
  const float level = std::min(0.2F, 40 * slop_for(cylinder.convex.inner_radius) / half.x());
  constexpr int kCorners = 16;
  const Vector up(0, std::copysign(1.F, local.y()), 0);
  Vector spoke = radial.length2() > squared(level) ? radial.normalized() : Vector(1, 0, 0);
  side.normal = cylinder.frame.getBasis() * up;
  for (int i = 0; i < kCorners; ++i) {
    constexpr float kAngle = 2 * std::numbers::pi_v<float> / kCorners;
    side.add(cylinder.frame * (up * half.y() + spoke * half.x()));
    spoke = spoke * std::cos(kAngle) + up.cross(spoke) * std::sin(kAngle);
  }
}

void add_hull_side(const Placed& hull, const Vector& local, Outline& side) {
  const Polytope& polytope = *hull.convex.polytope;
  const Polytope::Face* best = polytope.faces.data();
  float best_alignment = -1;
  for (const int index : polytope.faces_at_vertex[polytope.farthest(local)]) {
    const float alignment = polytope.faces[index].normal.dot(local);
    if (alignment > best_alignment) {
      best_alignment = alignment;
      best = &polytope.faces[index];
    }
  }
  side.normal = hull.frame.getBasis() * best->normal;
  for (const int corner : best->corners) side.add(hull.frame * polytope.vertices[corner]);
}

void add_triangle_side(const Placed& triangle, const Vector& local, Outline& side) {
  const Vector normal = triangle.convex.triangle_normal();
  const bool front = normal.dot(local) >= 0;
  side.normal = triangle.frame.getBasis() * (front ? normal : -normal);
  for (int i = 0; i < 3; ++i)
    side.add(triangle.frame * triangle.convex.triangle[front ? i : 2 - i]);
}

}  // namespace

Vector Convex::cylinder_support(const Vector& direction) const {
  return shape->localGetSupportVertexWithoutMarginNonVirtual(direction);
}

void find_side(const Placed& piece, const Vector& direction, Outline& side) {
  const Vector local = direction * piece.frame.getBasis();
  switch (piece.convex.kind) {
    case Convex::Kind::kSphere:
      return side.add(piece.centre());
    case Convex::Kind::kCapsule:
      return add_segment(piece, zero(), side);
    case Convex::Kind::kBox:
      return add_box_side(piece, local, side);
    case Convex::Kind::kCylinder:
      return add_cylinder_side(piece, local, side);
    case Convex::Kind::kHull:
      return add_hull_side(piece, local, side);
    case Convex::Kind::kTriangle:
      return add_triangle_side(piece, local, side);
  }
}

}  // namespace tickwire::physics
