#include "physics/collision/general_convex.hpp"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa3.h>

namespace tickwire::physics {
namespace {

using Kind = Convex::Kind;

/// A core as Bullet's GJK wants it. Its tolerances are absolute, so space is magnified to suit.
struct GjkCore {
  const Convex& convex;
  Frame frame;
  float scale;

  [[nodiscard]] const Frame& getWorldTransform() const { return frame; }
  [[nodiscard]] Vector getLocalSupportWithMargin(const Vector& direction) const {
    return convex.support(direction) * scale;
  }
};

/// Whether a point lies straight above a face of a box or a triangle, and `inset` from its edges.
bool is_above_face(const Convex& convex, const Vector& normal, const Vector& point, float inset) {
  if (convex.is(Kind::kBox)) {
    const Vector outside =
        (point.absolute() - convex.half + splat(inset)) * (splat(1) - normal.absolute());
    return outside[outside.maxAxis()] <= 0;
  }
  if (!convex.is(Kind::kTriangle)) return false;
  const auto& corners = convex.triangle;
  const float winding =
      std::copysign(1.F, normal.triple(corners[1] - corners[0], corners[2] - corners[0]));
  for (int i = 0; i < 3; ++i) {
    const Vector edge = corners[(i + 1) % 3] - corners[i];
    const float inside = winding * normal.triple(edge, point - corners[i]);
    if (inside < 0 || squared(inside) < squared(inset) * edge.length2()) return false;
  }
  return true;
}

struct Candidate {
  Separation separation;
  bool is_certain = false;  // No other direction does better.
};

/// The best of those faces of `a` that look toward `b`.
Candidate best_face(const Placed& a, const Placed& b) {
  const Convex& convex = a.convex;
  const Vector toward = a.frame.invXform(b.centre());
  Candidate best;
  const auto consider = [&](const Vector& local, float height) {
    const Vector normal = a.frame.getBasis() * local;
    const Vector deepest = b.support(-normal);
    const float gap = (deepest - a.centre()).dot(normal) - height - b.convex.rounding;
    if (gap <= best.separation.gap) return;
    // A piece that has sunk in could be reaching round an edge, unless the edges are far off.
    const float inset =
        gap > -slop_between(convex, b.convex) ? 0 : 2 * (b.convex.core_radius + b.convex.rounding);
    best = {{normal, gap, deepest - normal * b.convex.rounding, !convex.is(Kind::kCylinder)},
            is_above_face(convex, local, a.frame.invXform(deepest), inset)};
  };
  const auto consider_axis = [&](int axis) {
    consider(Matrix::getIdentity()[axis] * std::copysign(1.F, toward[axis]), convex.half[axis]);
  };

  if (convex.is(Kind::kBox)) {
    for (int axis = 0; axis < 3; ++axis) consider_axis(axis);
  } else if (convex.is(Kind::kCylinder)) {
    consider_axis(1);
    consider(direction_or({toward.x(), 0, toward.z()}, {1, 0, 0}), convex.half.x());
  } else if (convex.is(Kind::kTriangle)) {
    const Vector normal = convex.triangle_normal();
    const Vector facing = normal.dot(toward) < 0 ? -normal : normal;
    consider(facing, facing.dot(convex.triangle[0]));
  } else if (convex.is(Kind::kHull)) {
    const Polytope::Face* face = nullptr;
    float most = -BT_LARGE_FLOAT;
    for (const Polytope::Face& each : convex.polytope->faces) {
      const float height = each.normal.dot(toward) - each.offset;
      face = height > most || face == nullptr ? &each : face;
      most = std::max(most, height);
    }
    consider(face->normal, face->offset);
  }
  return best;
}

/// Two cores in b's frame, where the nearest point of the smaller piece keeps its precision.
struct GjkPair {
  GjkPair(const Placed& first, const Placed& second, const Vector& retreat)
      : scale(20 / smaller_size(first.convex.inner_radius, second.convex.inner_radius)),
        a{first.convex,
          Frame(first.frame.getBasis(), (first.centre() - second.centre() - retreat) * scale),
          scale},
        b{second.convex, Frame(second.frame.getBasis()), scale} {}

  float scale;
  GjkCore a;
  GjkCore b;
};

/// GJK needs cores that are well apart, so `b` is first drawn back along the best normal so far.
/// The direction between the nearest points then separates the pieces at least as well.
/// Returns whether another round could gain more.
bool improve(const Placed& a, const Placed& b, Separation& best) {
  const float rounding = a.convex.rounding + b.convex.rounding;
  const float size = smaller_size(a.convex.inner_radius, b.convex.inner_radius);
  const float clearance = 0.1F * size;
  const float retreat = std::max(0.F, clearance - best.gap - rounding);
  const GjkPair cores(a, b, best.normal * retreat);
  btGjkEpaSolver3::sResults found;
  if (!btGjkEpaSolver3_Distance(cores.b, cores.a, best.normal * b.frame.getBasis(), found)) {
    return false;
  }
  Vector normal = b.frame.getBasis() * found.normal;
  const auto measured = [&] {
    return found.distance / cores.scale - retreat * normal.dot(best.normal) - rounding;
  };
  // GJK's distance errs upward; a gap along its normal errs downward, the more for long pieces.
  const float longest = std::max(a.convex.core_radius, b.convex.core_radius);
  const float allowed_error = std::min(5e-4F * longest, size / 8 + std::max(measured(), 0.F) / 4);
  float proven = gap_along(a, b, normal) + allowed_error;
  // Now and then it gives up on a flat simplex, which a start from elsewhere avoids.
  constexpr int kOtherStarts = 6;  // Along each axis, both ways.
  for (int i = 0; i < kOtherStarts && measured() > proven + slop_for(size); ++i) {
    const Vector start = Matrix::getIdentity()[i % 3] * (i < 3 ? 1.F : -1.F);
    btGjkEpaSolver3::sResults other;
    if (!btGjkEpaSolver3_Distance(cores.b, cores.a, start, other)) continue;
    const Vector other_normal = b.frame.getBasis() * other.normal;
    const float other_proven = gap_along(a, b, other_normal) + allowed_error;
    if (other_proven <= proven) continue;
    found = other;
    normal = other_normal;
    proven = other_proven;
  }
  const float gap = std::min(measured(), proven);
  const bool is_better = gap > best.gap + 0.1F * slop_for(size);
  if (is_better) best = {.normal = normal, .gap = gap};
  best.witness = b.centre() + found.witnesses[0] / cores.scale - best.normal * b.convex.rounding;
  return is_better && retreat > 0;
}

void refine(const Placed& a, const Placed& b, Separation& best) {
  constexpr int kRounds = 4;
  for (int round = 0; round < kRounds && improve(a, b, best); ++round) {
  }
}

/// Refining finds the best direction near its start. Where that leaves a real overlap, a better one
/// may lie elsewhere, as when a sharp tip points past an edge. This search is slower, but global.
void search_all_directions(const Placed& a, const Placed& b, Separation& best) {
  const float slop = slop_between(a.convex, b.convex);
  const Vector guess = best.normal * b.frame.getBasis();
  // Cores that just touch give no direction, so they are shrunk a little; failing that, more.
  for (const float shrink : {0.98F, 0.85F}) {
    GjkPair cores(a, b, zero());
    for (GjkCore* core : {&cores.a, &cores.b}) core->scale *= shrink;
    btGjkEpaSolver3::sResults found;
    const bool is_apart = btGjkEpaSolver3_Distance(cores.b, cores.a, guess, found);
    if (!is_apart && !btGjkEpaSolver3_Penetration(cores.b, cores.a, guess, found)) continue;
    const Vector normal = b.frame.getBasis() * direction_or(found.normal, guess);
    if (!is_apart && normal.dot(best.normal) > 0.9999F) return;
    Separation other{.normal = normal, .gap = gap_along(a, b, normal)};
    refine(a, b, other);
    if (other.gap < best.gap + 0.1F * slop) continue;
    best = other;
    return;
  }
}

}  // namespace

Separation separate_any(const Placed& a, const Placed& b, float enough) {
  const Candidate of_a = best_face(a, b);
  if (of_a.is_certain || of_a.separation.gap > enough) return of_a.separation;

  Separation best = of_a.separation;
  const Candidate of_b = best_face(b, a);
  if (of_b.separation.gap > best.gap + 0.05F * slop_between(a.convex, b.convex)) {
    best = of_b.separation.reversed();
    if (of_b.is_certain || best.gap > enough) return best;
  }
  refine(a, b, best);
  const float core_gap = best.gap + a.convex.rounding + b.convex.rounding;
  if (core_gap < -3 * slop_between(a.convex, b.convex)) search_all_directions(a, b, best);
  return best;
}

}  // namespace tickwire::physics
