#include "physics/geometry/convex.hpp"

#include "physics/geometry/vectorise.hpp"

namespace tickwire::physics {
namespace {

void add_box_side(const Placed& box, Quad local, Outline& side) {
  const int axis = place_of_greatest(magnitude(local) * Quad{1, 1, 1, 0});
  const float sign = std::copysign(1.F, local[axis]);
  const Quad3 axes = axes_of(box.frame);
  const Vector& half = box.convex.half;
  const Quad x = axes.x * half.x();
  const Quad y = axes.y * half.y();
  const Quad z = axes.z * half.z();
  const std::array spokes{x, y, z, x, y};
  const Quad middle = origin_of(box.frame) + spokes[axis] * sign;
  const Quad across = spokes[axis + 1] * sign;
  const Quad up = spokes[axis + 2];
  side.normal = rows_of(box.frame)[axis] * sign;
  side.add(middle + across + up);
  side.add(middle - across + up);
  side.add(middle - across - up);
  side.add(middle + across - up);
}

void add_segment(const Placed& piece, Quad offset, Outline& side) {
  const Quad half{0, piece.convex.half.y(), 0, 0};
  side.add(piece.point(offset - half));
  side.add(piece.point(offset + half));
}

void add_cylinder_side(const Placed& cylinder, Quad local, Outline& side) {
  const Vector& half = cylinder.convex.half;
  const Quad radial = local * Quad{1, 0, 1, 0};
  const float lean = length(radial);
  if (lean > std::abs(local[1])) return add_segment(cylinder, radial * (half.x() / lean), side);

  // A tilted cap starts at its lowest point. While that is within a slop of a fixed corner, the
  // corners keep still: a contact that runs round the rim would keep it rocking for ever.
  const float level = std::min(0.2F, 40 * slop_for(cylinder.convex.inner_radius) / half.x());
  const Quad3 axes = axes_of(cylinder.frame);
  side.normal = axes.y * std::copysign(1.F, local[1]);
  const Quad middle = origin_of(cylinder.frame) + side.normal * half.y();
  const Quad spoke = (lean > level ? axes.dot(radial) / lean : axes.x) * half.x();
  const Quad next_spoke = cross(side.normal, spoke);
  constexpr std::array kCosines{1.F, 0.92387953F, 0.70710678F, 0.38268343F, 0.F};
  side.count = 16;
  for (int i = 0; i < 4; ++i) {
    const Quad first = spoke * kCosines[i] + next_spoke * kCosines[4 - i];
    const Quad second = next_spoke * kCosines[i] - spoke * kCosines[4 - i];
    side.corners[i] = middle + first;
    side.corners[i + 4] = middle + second;
    side.corners[i + 8] = middle - first;
    side.corners[i + 12] = middle - second;
  }
}

void add_hull_side(const Placed& hull, Quad local, Outline& side) {
  const Polytope& polytope = *hull.convex.polytope;
  const Polytope::Face& face = polytope.face_toward(local);
  const Quad3 axes = axes_of(hull.frame);
  const Quad origin = origin_of(hull.frame);
  side.normal = axes.dot(quad(face.normal));
  for (const int corner : face.corners)
    side.add(axes.dot(quad(polytope.vertices[corner])) + origin);
}

void add_triangle_side(const Placed& triangle, Quad local, Outline& side) {
  const Quad normal = quad(triangle.convex.normal);
  const bool front = dot(normal, local) >= 0;
  const Quad3 axes = axes_of(triangle.frame);
  const Quad origin = origin_of(triangle.frame);
  side.normal = axes.dot(front ? normal : -normal);
  for (int i = 0; i < 3; ++i)
    side.add(axes.dot(quad(triangle.convex.triangle[front ? i : 2 - i])) + origin);
}

}  // namespace

void find_side(const Placed& piece, Quad direction, Outline& side) {
  return vectorised([&] {
    const Quad local = piece.to_local(direction);
    switch (piece.convex.kind) {
      case Convex::Kind::kSphere:
        return side.add(origin_of(piece.frame));
      case Convex::Kind::kCapsule:
        return add_segment(piece, Quad{}, side);
      case Convex::Kind::kBox:
        return add_box_side(piece, local, side);
      case Convex::Kind::kCylinder:
        return add_cylinder_side(piece, local, side);
      case Convex::Kind::kHull:
        return add_hull_side(piece, local, side);
      case Convex::Kind::kTriangle:
        return add_triangle_side(piece, local, side);
    }
  });
}

}  // namespace tickwire::physics
