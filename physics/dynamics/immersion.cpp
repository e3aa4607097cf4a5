#include "physics/dynamics/immersion.hpp"

#include "physics/geometry/plane_cut.hpp"

namespace tickwire::physics {
namespace {

/// Near a point, a convex fluid is taken as three slabs that cross. A box is just that. These are
/// their normals in the fluid's frame, of which a hull may leave the last at zero.
using SlabNormals = std::array<Vector, 3>;

/// Takes the faces that the point is least deep behind, and no two that face much the same way.
SlabNormals slabs_of_hull(const Polytope& hull, const Vector& point) {
  constexpr float kAlike = 0.75F;
  SlabNormals normals{zero(), zero(), zero()};
  for (Vector& chosen : normals) {
    float highest = -kFar;
    Vector best = zero();
    for (const Polytope::Face& face : hull.faces) {
      const float height = face.normal.dot(point - hull.vertices[face.corners[0]]);
      const auto is_alike = [&](const Vector& taken) {
        return std::abs(taken.dot(face.normal)) > kAlike;
      };
      if (height <= highest || std::ranges::any_of(normals, is_alike)) continue;
      highest = height;
      best = face.normal;
    }
    chosen = best;
  }
  return normals;
}

SlabNormals slabs_near(const Convex& fluid, const Vector& point) {
  const Vector along(0, 1, 0);
  if (fluid.is(Convex::Kind::kBox)) return {Vector(1, 0, 0), along, Vector(0, 0, 1)};
  if (fluid.is(Convex::Kind::kHull)) return slabs_of_hull(*fluid.polytope, point);
  const float half = fluid.is(Convex::Kind::kCylinder) ? kFar : fluid.half.y();
  const Vector out = direction_or(point - along * std::clamp(point.y(), -half, half), {1, 0, 0});
  const Vector round = direction_or(along.cross(out), {0, 0, 1});
  return {out, round, out.cross(round)};
}

/// How much of one piece lies in one piece of fluid, as shares of its volume.
struct Dip {
  float share = 1;
  float under_top = 1;     // It is the share below the surface, within the fluid or beside it.
  float waterplane = 0;    // The share grows by this for each metre that the piece sinks.
  Vector centre = zero();  // It leads from the piece's centre, in world axes.
};

/// The slabs' shares are multiplied. That is exact while one plane cuts the piece, and the shares
/// of two fluids that lie side by side add up to the share in both.
Dip dip_of(const Placed& piece, const Placed& fluid, const Vector& up) {
  const Matrix& basis = piece.frame.getBasis();
  const Vector point = fluid.frame.invXform(piece.centre());
  Dip dip;
  float steepest = 0;
  for (Vector slab : slabs_near(fluid.convex, point)) {
    if (slab.isZero()) continue;
    const float rise = up.dot(fluid.frame.getBasis() * slab);
    if (rise < 0) slab = -slab;
    const Vector normal = (fluid.frame.getBasis() * slab) * basis;
    const auto cut_at = [&](float side) {
      const float face = side * (fluid.convex.extent(quad(slab * side)) + fluid.convex.rounding);
      return cut_by_plane(piece.convex, normal, face - slab.dot(point));
    };
    const PlaneCut upper = cut_at(1);
    const PlaneCut lower = cut_at(-1);
    const float share = upper.share - lower.share;
    if (share <= 0) return {.share = 0};
    dip.waterplane =
        dip.waterplane * share + dip.share * (upper.area - lower.area) * std::abs(rise);
    dip.share *= share;
    // A sliver's centre is mostly rounding.
    dip.centre += at_most(basis * (upper.moment - lower.moment) / share,
                          piece.convex.core_radius + piece.convex.rounding);
    if (std::abs(rise) > steepest) dip.under_top = upper.share;
    steepest = std::max(steepest, std::abs(rise));
  }
  return dip;
}

/// Its positions count from the origin of `base`.
Frame frame_near(const Body& body, const Piece& piece, const Body& base) {
  return Frame(body.frame().getBasis(), body.origin_from(base)) * piece.frame;
}

Immersion displaced_by(const Placed& piece, const Dip& dip, const Body& body, const Body& pool) {
  const Fluid& fluid = *pool.properties.fluid;
  const float whole = fluid.density * volume_of(piece.convex);
  const float mass = whole * dip.share;
  const Vector centre = piece.centre() + dip.centre;
  const Vector flow = pool.velocity.at(centre + body.origin_from(pool) - pool.centre_offset) +
                      pool.frame().getBasis() * to_bullet(fluid.current);
  return {mass, whole * dip.waterplane, centre * mass, Twist{flow, pool.velocity.angular} * mass,
          fluid.drag * mass};
}

}  // namespace

Immersion immersion_of(const Body& body, const Vector& up) {
  Immersion total;
  for (const Collider::Part& part : body.collider().parts()) {
    const Frame frame = frame_near(body, part.piece, body);
    const Placed piece{part.piece.convex, frame};
    const Bounds bounds = piece.bounds();
    Immersion sum;
    float shares = 0;
    float under_highest = 0;
    for (const auto& [pool, pair] : body.edges) {
      if (!pool->is_fluid()) continue;
      for (const Collider::Part& basin : pool->collider().parts()) {
        const Frame basin_frame = frame_near(*pool, basin.piece, body);
        const Placed fluid{basin.piece.convex, basin_frame};
        if (!bounds.overlaps(fluid.bounds())) continue;
        const Dip dip = dip_of(piece, fluid, up);
        if (dip.share == 0) continue;
        sum.add(displaced_by(piece, dip, body, *pool), 1);
        shares += dip.share;
        under_highest = std::max(under_highest, dip.under_top);
      }
    }
    if (shares > 0) total.add(sum, std::min(under_highest / shares, 1.F));
  }
  return total;
}

}  // namespace tickwire::physics
