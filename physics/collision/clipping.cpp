#include "physics/collision/clipping.hpp"

#include "physics/geometry/vectorise.hpp"

namespace tickwire::physics {
namespace {

constexpr int kMostEdgePacks = kMaxFaceCorners / 4;

/// The edges of a segment or a polygon, four at a time. Spare lanes repeat earlier edges.
struct Edges {
  explicit Edges(Outline& outline) : count(outline.count), packs((count + 3) / 4) {
    for (int i = 0; i < 4; ++i) outline.corners[count + i] = outline.corners[i];
    for (int pack = 0; pack < packs; ++pack) {
      const Quad* corners = &outline.corners[std::size_t{4} * pack];
      starts[pack] = Quad3::of(corners[0], corners[1], corners[2], corners[3]);
      ends[pack] = Quad3::of(corners[1], corners[2], corners[3], corners[4]);
    }
  }

  [[nodiscard]] unsigned lanes(int pack) const { return first_lanes(count - 4 * pack); }

  int count;
  int packs;
  std::array<Quad3, kMostEdgePacks> starts;
  std::array<Quad3, kMostEdgePacks> ends;
};

/// The planes that rise from an outline's edges in a direction, or that cap a segment's ends.
struct Fence {
  Fence(const Edges& edges, Quad direction) : count(edges.count) {
    for (int pack = 0; pack < edges.packs; ++pack) {
      const Quad3 along = edges.ends[pack] - edges.starts[pack];
      const Quad3 inward = count == 2 ? along : Quad3::of(direction).cross(along);
      normals[pack] = inward * (1 / root(inward.dot(inward) + 1e-30F));
      offsets[pack] = normals[pack].dot(edges.starts[pack]);
    }
  }

  /// How far four points lie inside one of the planes.
  [[nodiscard]] Quad depths(int plane, const Quad3& points) const {
    const Quad3& normal = normals[plane / 4];
    const int lane = plane % 4;
    return points.x * normal.x[lane] + points.y * normal.y[lane] + points.z * normal.z[lane] -
           offsets[plane / 4][lane];
  }

  [[nodiscard]] bool holds(Quad point) const {
    unsigned outside = 0;
    for (int pack = 0; 4 * pack < count; ++pack)
      outside |= lanes_of(normals[pack].dot(point) < offsets[pack]);
    return outside == 0;
  }

  int count;
  std::array<Quad3, kMostEdgePacks> normals;
  std::array<Quad, kMostEdgePacks> offsets;
};

/// How well a side can serve as the plane that the other is measured from.
float fitness(const Outline& side, Quad direction) {
  return side.count > 2 ? dot(side.normal, direction) : 0;
}

bool are_parallel(Quad a, Quad b) {
  return squared(dot(a, b)) > squared(0.995F) * length2(a) * length2(b);
}

/// A segment that lies along a ridge rests on its edge. The face beside it would hold only the
/// half that is over it, and let the other half sink.
void narrow_to_edge(Outline& face, const Outline& segment, Quad direction) {
  if (face.count < 3 || segment.count != 2 || dot(face.normal, direction) > 0.9999F) return;
  face.corners[face.count] = face.corners[0];
  const auto height = [&](int edge) {
    return dot(face.corners[edge] + face.corners[edge + 1], direction);
  };
  int top = 0;
  for (int edge = 1; edge < face.count; ++edge) {
    if (height(edge) > height(top)) top = edge;
  }
  const Quad from = face.corners[top];
  const Quad to = face.corners[top + 1];
  if (!are_parallel(to - from, segment.corners[1] - segment.corners[0])) return;
  face.count = 0;
  face.add(from);
  face.add(to);
}

/// Two segments meet along a length only if they are parallel. One then stands in for a plane.
bool make_plane_of_parallel(Outline& reference, const Outline& incident, Quad direction) {
  if (reference.count != 2 || incident.count != 2) return false;
  const Quad edge = reference.corners[1] - reference.corners[0];
  if (!are_parallel(edge, incident.corners[1] - incident.corners[0])) return false;
  const Quad along = edge / length(edge);
  if (std::abs(dot(along, direction)) > 0.1F) return false;
  const Quad across = direction - along * dot(along, direction);
  reference.normal = across / length(across);
  return true;
}

/// Finds the corners of the area in which two sides lie over each other.
class Clipper {
 public:
  Clipper(const Placed& a, const Placed& b, const Separation& separation, const Outlook& outlook)
      : a_(a),
        b_(b),
        separation_(separation),
        normal_(quad(separation.normal)),
        outlook_(outlook),
        tolerance_(slop_between(a.convex, b.convex) / 2) {}

  void clip_sides() {
    Outline side_a;
    Outline side_b;
    find_side(a_, normal_, side_a);
    find_side(b_, -normal_, side_b);
    // A triangle's edge may be a mere seam.
    if (!a_.convex.is(Convex::Kind::kTriangle)) narrow_to_edge(side_a, side_b, normal_);
    narrow_to_edge(side_b, side_a, -normal_);
    from_a_ = fitness(side_a, normal_) + 1e-5F >= fitness(side_b, -normal_);
    Outline& reference = from_a_ ? side_a : side_b;
    Outline& incident = from_a_ ? side_b : side_a;
    const Quad direction = from_a_ ? normal_ : -normal_;
    constexpr float kEdgeOn = 0.3F;
    if (fitness(reference, direction) < kEdgeOn &&
        !make_plane_of_parallel(reference, incident, direction))
      return;

    const Edges of_reference(reference);
    const Edges of_incident(incident);
    slant_ = reference.normal / dot(reference.normal, direction);
    floor_ = dot(slant_, reference.corners[0]);
    const Fence fence(of_reference, direction);
    const Cover cover = cover_of(fence, of_incident);
    if (cover == Cover::kSliver) return;
    const Placed& guest = from_a_ ? b_ : a_;
    if (separation_.is_flat && guest.convex.is(Convex::Kind::kHull))
      add_other_vertices(guest, incident, fence);
    if (cover == Cover::kWhole) {
      for (int pack = 0; pack < of_incident.packs; ++pack)
        add(of_incident.starts[pack], of_incident.lanes(pack));
      return;
    }
    const bool has_area = fitness(incident, -direction) > 0.01F;
    if (has_area &&
        !add_corners_under(of_reference, incident, Fence(of_incident, -direction), direction))
      return;
    add_edges_within(fence, of_incident);
  }

  void add(Quad on_b, float gap) {
    points_[count_++] = {from_quad(on_b - normal_ * gap), from_quad(on_b), gap, 0};
    least_gap_ = std::min(least_gap_, gap);
  }

  [[nodiscard]] float least_gap() const { return least_gap_; }
  [[nodiscard]] std::span<const ContactPoint> points() const { return {points_.data(), count_}; }

 private:
  enum class Cover : std::uint8_t { kSliver, kPart, kWhole };

  /// How much of an outline lies within a fence.
  [[nodiscard]] Cover cover_of(const Fence& fence, const Edges& edges) const {
    const float least_overlap = separation_.is_flat ? tolerance_ : -tolerance_;
    Quad least = four(kFar);
    bool is_sliver = false;
    for (int plane = 0; plane < fence.count; ++plane) {
      Quad most = four(-kFar);
      for (int pack = 0; pack < edges.packs; ++pack) {
        const Quad depths = fence.depths(plane, edges.starts[pack]);
        least = lesser(least, depths);
        most = greater(most, depths);
      }
      is_sliver |= lanes_of(most > least_overlap) == 0;
    }
    if (is_sliver) return Cover::kSliver;
    return lanes_of(least < -tolerance_) == 0 ? Cover::kWhole : Cover::kPart;
  }

  /// Adds the ends of what lies within the fence of each edge, by the method of Cyrus and Beck.
  void add_edges_within(const Fence& fence, const Edges& edges) {
    for (int pack = 0; pack < edges.packs; ++pack) {
      const Quad3& starts = edges.starts[pack];
      Quad entry{};
      Quad exit = four(1);
      for (int plane = 0; plane < fence.count; ++plane) {
        const Quad first = fence.depths(plane, starts) + tolerance_;
        const Quad last = fence.depths(plane, edges.ends[pack]) + tolerance_;
        // An edge that is wholly outside gets an exit before its start.
        const Quad crossing = first / (first - last);
        entry = greater(first < 0 ? crossing : Quad{}, entry);
        exit = lesser(exit, last < 0 ? (first < 0 ? four(-1) : crossing) : four(1));
      }
      const bool is_segment = edges.count == 2;
      const unsigned kept = (is_segment ? 1 : edges.lanes(pack)) & lanes_of(entry <= exit);
      const Quad3 along = edges.ends[pack] - starts;
      add(starts + along * entry, kept);
      add(starts + along * exit, is_segment ? kept : kept & lanes_of(exit < 1));
    }
  }

  /// Adds the points of the incident side that lie over corners of the reference. Returns false,
  /// and adds none, if the sides overlap by a sliver.
  bool add_corners_under(const Edges& reference, const Outline& incident, const Fence& fence,
                         Quad direction) {
    if (cover_of(fence, reference) == Cover::kSliver) return false;
    const Quad slant = incident.normal / dot(incident.normal, direction);
    for (int pack = 0; pack < reference.packs; ++pack) {
      const Quad3& corners = reference.starts[pack];
      Quad least = four(kFar);
      for (int plane = 0; plane < fence.count; ++plane)
        least = lesser(least, fence.depths(plane, corners));
      const Quad rise = dot(slant, incident.corners[0]) - corners.dot(slant);
      add(corners + Quad3::of(direction) * rise,
          reference.lanes(pack) & lanes_of(least > tolerance_));
    }
    return true;
  }

  /// The facets around a hull's nearest may be almost as near, as under a slate.
  void add_other_vertices(const Placed& hull, const Outline& side, const Fence& fence) {
    const std::vector<Vector>& vertices = hull.convex.polytope->vertices;
    const Quad up = hull.to_local(slant_);
    const float limit = outlook_.reach + floor_ - dot(slant_, origin_of(hull.frame));
    const Quad3 axes = axes_of(hull.frame);
    const auto consider = [&](Quad vertex) {
      const Quad point = axes.dot(vertex) + origin_of(hull.frame);
      const auto is_same = [&](Quad corner) { return (lanes_of(corner == point) & 7) == 7; };
      if (std::ranges::any_of(std::span(side.corners).first(side.count), is_same) ||
          !fence.holds(point))
        return;
      if (count_ == kMaxFaceCorners) keep_best();
      add(Quad3::of(point), 1);
    };
    const auto count = static_cast<int>(vertices.size());
    for (int next = 0; next < count; next += 4) {
      const int first = std::min(next, count - 4);  // The last four may overlap those before.
      const Vector* some = &vertices[first];
      const Quad heights =
          Quad3::of(quad(some[0]), quad(some[1]), quad(some[2]), quad(some[3])).dot(up);
      for_each_lane(lanes_of(heights <= limit) & ~first_lanes(next - first),
                    [&](int lane) { consider(quad(some[lane])); });
    }
  }

  [[gnu::noinline]] void keep_best() {
    Manifold best{.normal = separation_.normal};
    best.choose_from(points(), 2 * tolerance_, outlook_.spin);
    count_ = std::ranges::copy(best.points(), points_.begin()).out - points_.begin();
  }

  /// Adds those of four points of the incident side that are within reach.
  void add(const Quad3& points, unsigned lanes) {
    const Quad distances = points.dot(slant_) - floor_;
    const Quad gaps = distances - (a_.convex.rounding + b_.convex.rounding);
    const Quad3 on_b =
        points + Quad3::of(normal_) * ((from_a_ ? Quad{} : distances) - b_.convex.rounding);
    for_each_lane(lanes & lanes_of(gaps <= outlook_.reach),
                  [&](int lane) { add(on_b[lane], std::max(gaps[lane], separation_.gap)); });
  }

  const Placed& a_;
  const Placed& b_;
  const Separation& separation_;
  Quad normal_;
  const Outlook& outlook_;
  float tolerance_;  // Edges that lie this close together count as one.
  bool from_a_ = true;
  Quad slant_{};  // These two give a point's distance from the reference side, along the normal.
  float floor_ = 0;
  std::array<ContactPoint, 4 * kMaxFaceCorners + 1> points_;
  std::size_t count_ = 0;
  float least_gap_ = kFar;
};

}  // namespace

void clip(const Placed& a, const Placed& b, const Separation& separation, const Outlook& outlook,
          Manifold& manifold) {
  const Quad normal = quad(separation.normal);
  manifold.normal = separation.normal;
  if (a.convex.is(Convex::Kind::kSphere) || b.convex.is(Convex::Kind::kSphere)) {
    const Quad on_b = b.convex.is(Convex::Kind::kSphere)
                          ? origin_of(b.frame) - normal * b.convex.rounding
                          : origin_of(a.frame) + normal * (a.convex.rounding + separation.gap);
    manifold.count = 1;
    manifold.slots[0] = {from_quad(on_b - normal * separation.gap), from_quad(on_b), separation.gap,
                         0};
    return;
  }

  const float slop = slop_between(a.convex, b.convex);
  Clipper clipper(a, b, separation, outlook);
  vectorised([&] { clipper.clip_sides(); });

  const bool may_be_sliver = separation.is_flat && separation.gap > -2 * slop;
  if (!may_be_sliver && clipper.least_gap() > separation.gap + slop) {
    if (separation.witness) {
      clipper.add(quad(*separation.witness), separation.gap);
    } else if (clipper.points().empty() && separation.gap < 0) {
      const bool b_is_smaller = b.convex.core_radius < a.convex.core_radius;
      clipper.add(b_is_smaller ? quad(b.support(-separation.normal))
                               : quad(a.support(separation.normal)) + normal * separation.gap,
                  separation.gap);
    }
  }

  manifold.choose_from(clipper.points(), slop, outlook.spin);
}

}  // namespace tickwire::physics
