#include "physics/collision/clipping.hpp"

#include <utility>

namespace tickwire::physics {
namespace {

/// Keeps the part of a segment or a polygon for which `inward.dot(point) >= offset`.
/// Returns whether anything had to be cut, and so was written to `kept`.
bool cut(const Outline& outline, const Vector& inward, float offset, Outline& kept) {
  std::array<float, Outline::kCapacity> depths;
  float least = 0;
  for (int i = 0; i < outline.count; ++i) {
    depths[i] = inward.dot(outline.corners[i]) - offset;
    least = std::min(least, depths[i]);
  }
  if (least >= 0) return false;

  kept.count = 0;
  for (int i = 0, previous = outline.count - 1; i < outline.count; previous = i++) {
    const bool is_edge = i > 0 || outline.count > 2;
    if (is_edge && (depths[previous] < 0) != (depths[i] < 0)) {
      kept.add(outline.corners[previous].lerp(outline.corners[i],
                                              depths[previous] / (depths[previous] - depths[i])));
    }
    if (depths[i] >= 0) kept.add(outline.corners[i]);
  }
  return true;
}

/// Cuts `incident` down to what lies over `reference`, seen along `direction`.
const Outline& cut_to(const Outline& reference, const Vector& direction, float inset,
                      Outline& incident, Outline& spare) {
  Outline* current = &incident;
  Outline* next = &spare;
  for (int i = 0, previous = reference.count - 1; i < reference.count; previous = i++) {
    const Vector edge = reference.corners[i] - reference.corners[previous];
    const Vector inward = reference.count == 2 ? edge : direction.cross(edge);
    const float offset = inward.dot(reference.corners[previous]) + inset * inward.length();
    if (cut(*current, inward, offset, *next)) std::swap(current, next);
  }
  return *current;
}

/// How well a side can serve as the plane that the other is measured from.
float fitness(const Outline& side, const Vector& direction) {
  return side.count > 2 ? side.normal.dot(direction) : 0;
}

bool are_parallel(const Vector& a, const Vector& b) {
  return squared(a.dot(b)) > squared(0.995F) * a.length2() * b.length2();
}

/// A segment that lies along a ridge rests on its edge. The face beside it would hold only the
/// half that is over it, and let the other half sink.
void narrow_to_edge(Outline& face, const Outline& segment, const Vector& direction) {
  if (face.count < 3 || segment.count != 2 || face.normal.dot(direction) > 0.9999F) return;
  const auto height = [&](int corner) { return face.corners[corner % face.count].dot(direction); };
  int top = 0;
  for (int i = 1; i < face.count; ++i) {
    if (height(i) + height(i + 1) > height(top) + height(top + 1)) top = i;
  }
  const Vector from = face.corners[top];
  const Vector to = face.corners[(top + 1) % face.count];
  if (!are_parallel(to - from, segment.corners[1] - segment.corners[0])) return;
  face.count = 0;
  face.add(from);
  face.add(to);
}

/// Two segments meet along a length only if they are parallel. One then stands in for a plane.
bool make_plane_of_parallel(Outline& reference, const Outline& incident, const Vector& direction) {
  if (reference.count != 2 || incident.count != 2) return false;
  const Vector along = (reference.corners[1] - reference.corners[0]).normalized();
  const Vector other = incident.corners[1] - incident.corners[0];
  if (!are_parallel(along, other) || std::abs(along.dot(direction)) > 0.1F) return false;
  reference.normal = (direction - along * along.dot(direction)).normalized();
  return true;
}

class Candidates {
 public:
  explicit Candidates(const Vector& normal) : normal_(normal) {}

  void add(const Vector& on_b, float gap) {
    points_[count_++] = {on_b - normal_ * gap, on_b, gap, 0};
    least_gap_ = std::min(least_gap_, gap);
  }

  [[nodiscard]] float least_gap() const { return least_gap_; }
  [[nodiscard]] std::span<const ContactPoint> points() const { return {points_.data(), count_}; }

 private:
  Vector normal_;
  std::array<ContactPoint, Outline::kCapacity + 1> points_;
  std::size_t count_ = 0;
  float least_gap_ = BT_LARGE_FLOAT;
};

void add_clipped(const Placed& a, const Placed& b, const Separation& separation, float reach,
                 float inset, Candidates& candidates) {
  const Vector& normal = separation.normal;
  Outline side_a;
  Outline side_b;
  find_side(a, normal, side_a);
  find_side(b, -normal, side_b);
  // A triangle's edge may be a mere seam.
  if (!a.convex.is(Convex::Kind::kTriangle)) narrow_to_edge(side_a, side_b, normal);
  narrow_to_edge(side_b, side_a, -normal);
  const bool from_a = fitness(side_a, normal) + 1e-5F >= fitness(side_b, -normal);
  Outline& reference = from_a ? side_a : side_b;
  Outline& incident = from_a ? side_b : side_a;
  const Vector direction = from_a ? normal : -normal;
  constexpr float kEdgeOn = 0.3F;
  if (fitness(reference, direction) < kEdgeOn &&
      !make_plane_of_parallel(reference, incident, direction)) {
    return;
  }

  Outline spare;
  const Outline& kept = cut_to(reference, direction, inset, incident, spare);
  const Vector slant = reference.normal / reference.normal.dot(direction);
  for (const Vector& corner : std::span(kept.corners).first(kept.count)) {
    const float distance = slant.dot(corner - reference.corners[0]);
    const float gap = distance - a.convex.rounding - b.convex.rounding;
    if (gap > reach) continue;
    candidates.add(corner + normal * ((from_a ? 0 : distance) - b.convex.rounding),
                   std::max(gap, separation.gap));
  }
}

}  // namespace

Manifold clip(const Placed& a, const Placed& b, const Separation& separation, float reach) {
  Manifold manifold;
  manifold.normal = separation.normal;
  if (a.convex.is(Convex::Kind::kSphere) || b.convex.is(Convex::Kind::kSphere)) {
    const Vector on_b = b.convex.is(Convex::Kind::kSphere)
                            ? b.centre() - separation.normal * b.convex.rounding
                            : a.centre() + separation.normal * (a.convex.rounding + separation.gap);
    manifold.count = 1;
    manifold.slots[0] = {on_b - separation.normal * separation.gap, on_b, separation.gap, 0};
    return manifold;
  }

  const float slop = slop_between(a.convex, b.convex);
  Candidates candidates(separation.normal);
  add_clipped(a, b, separation, reach, separation.is_flat ? slop / 2 : 0, candidates);

  const bool may_be_sliver = separation.is_flat && separation.gap > -2 * slop;
  if (!may_be_sliver && candidates.least_gap() > separation.gap + slop) {
    if (separation.witness) {
      candidates.add(*separation.witness, separation.gap);
    } else if (candidates.points().empty() && separation.gap < 0) {
      const bool b_is_smaller = b.convex.core_radius < a.convex.core_radius;
      candidates.add(b_is_smaller
                         ? b.support(-separation.normal)
                         : a.support(separation.normal) + separation.normal * separation.gap,
                     separation.gap);
    }
  }

  manifold.choose_from(candidates.points(), slop);
  return manifold;
}

}  // namespace tickwire::physics
