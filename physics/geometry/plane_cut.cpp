#include "physics/geometry/plane_cut.hpp"

#include <numbers>

namespace tickwire::physics {
namespace {

constexpr float kUnitDiscArea = std::numbers::pi_v<float>;

/// Measures both sides of a closed surface, as cones from a point on the plane. The face of the cut
/// then adds nothing, and need not be found.
class PlaneCutter {
 public:
  PlaneCutter(const Vector& normal, float offset) : normal_(normal), apex_(normal * offset) {}

  /// The corners run anticlockwise, seen from outside.
  void add_triangle(const Vector& first, const Vector& second, const Vector& third) {
    std::array corners{first - apex_, second - apex_, third - apex_};
    const auto is_behind = [&](const Vector& corner) { return corner.dot(normal_) < 0; };
    const auto behind = std::ranges::count_if(corners, is_behind);
    auto& [a, b, c] = corners;
    if (behind % 3 == 0) return sides_[behind / 3].add(a, b, c);

    const bool tip_is_behind = behind == 1;
    std::rotate(corners.begin(), std::ranges::find(corners, tip_is_behind, is_behind),
                corners.end());
    const Vector toward_b = a.lerp(b, a.dot(normal_) / (a.dot(normal_) - b.dot(normal_)));
    const Vector toward_c = a.lerp(c, a.dot(normal_) / (a.dot(normal_) - c.dot(normal_)));
    sides_[tip_is_behind ? 1 : 0].add(a, toward_b, toward_c);
    sides_[tip_is_behind ? 0 : 1].add(toward_b, b, c);
    sides_[tip_is_behind ? 0 : 1].add(toward_b, c, toward_c);
  }

  void add_quad(const Vector& a, const Vector& b, const Vector& c, const Vector& d) {
    add_triangle(a, b, c);
    add_triangle(a, c, d);
  }

  /// The two sides are weighed against each other, so the result runs smoothly from nothing to
  /// the whole even if the surface only comes close to the piece's.
  [[nodiscard]] PlaneCut result() const {
    const auto& [ahead, behind] = sides_;
    const float whole = ahead.volume + behind.volume;
    const float share = behind.volume / whole;
    return {std::clamp(share, 0.F, 1.F),
            (behind.moment * (1 - share) - ahead.moment * share) / (4 * whole),
            std::max(-3 * behind.area.dot(normal_) / whole, 0.F)};
  }

 private:
  /// These sums are 6, 24 and 2 times the real measures.
  struct Cones {
    float volume = 0;
    Vector moment = zero();
    Vector area = zero();

    void add(const Vector& a, const Vector& b, const Vector& c) {
      const Vector face = (b - a).cross(c - a);
      volume += face.dot(a);
      moment += (a + b + c) * face.dot(a);
      area += face;
    }
  };

  Vector normal_;
  Vector apex_;
  std::array<Cones, 2> sides_;  // They lie ahead of the plane, and behind it.
};

PlaneCut cut_sphere(float radius, const Vector& normal, float offset) {
  const float level = offset / radius;
  const float disc = 1 - squared(level);
  return {squared(1 + level) * (2 - level) / 4, normal * (-3 * radius * squared(disc) / 16),
          3 * disc / (4 * radius)};
}

void add_box_faces(const Vector& half, PlaneCutter& cutter) {
  const Matrix spokes = diagonal(half);
  for (int axis = 0; axis < 3; ++axis) {
    for (const float sign : {-1.F, 1.F}) {
      const Vector middle = spokes[axis] * sign;
      const Vector across = spokes[(axis + 1) % 3] * sign;
      const Vector& up = spokes[(axis + 2) % 3];
      cutter.add_quad(middle + across + up, middle - across + up, middle - across - up,
                      middle + across - up);
    }
  }
}

void add_hull_faces(const Polytope& hull, PlaneCutter& cutter) {
  for (const Polytope::Face& face : hull.faces) {
    for (std::size_t i = 2; i < face.corners.size(); ++i) {
      cutter.add_triangle(hull.vertices[face.corners[0]], hull.vertices[face.corners[i - 1]],
                          hull.vertices[face.corners[i]]);
    }
  }
}

/// It has twelve sides, which are turned to face the plane. So a log has no side that it prefers.
void add_round_faces(const Convex& convex, const Vector& normal, PlaneCutter& cutter) {
  // These are the cosines of 15, 45, 75... degrees, enlarged to give the area of the circle.
  constexpr std::array kCosines{0.98845F,  0.72360F,  0.26486F,  -0.26486F, -0.72360F, -0.98845F,
                                -0.98845F, -0.72360F, -0.26486F, 0.26486F,  0.72360F,  0.98845F};
  constexpr std::array kDomeSines{0.F, 0.3882F, 0.7173F, 0.9372F, 1.F};
  constexpr std::size_t kSides = kCosines.size();
  const Vector facing = direction_or(Vector(normal.x(), 0, normal.z()), {1, 0, 0});
  const Vector aside(-facing.z(), 0, facing.x());
  std::array<Vector, kSides> spokes;
  for (std::size_t i = 0; i < kSides; ++i) {
    spokes[i] = facing * kCosines[i] + aside * kCosines[(i + 9) % kSides];
  }

  float last_radius = 0;
  float last_height = -convex.half.y() - convex.rounding;
  const auto rise_to = [&](float radius, float height) {
    const Vector low(0, last_height, 0);
    const Vector high(0, height, 0);
    for (std::size_t i = 0; i < kSides; ++i) {
      const Vector& next = spokes[(i + 1) % kSides];
      cutter.add_quad(low + spokes[i] * last_radius, high + spokes[i] * radius,
                      high + next * radius, low + next * last_radius);
    }
    last_radius = radius;
    last_height = height;
  };
  const int rings = convex.rounding > 0 ? 3 : 0;
  const auto rise_to_ring = [&](int ring, float sign) {
    rise_to(convex.half.x() + convex.rounding * kDomeSines[4 - ring],
            sign * (convex.half.y() + convex.rounding * kDomeSines[ring]));
  };
  for (int ring = rings; ring >= 0; --ring) rise_to_ring(ring, -1);
  for (int ring = 0; ring <= rings; ++ring) rise_to_ring(ring, 1);
  rise_to(0, convex.half.y() + convex.rounding);
}

}  // namespace

float volume_of(const Convex& convex) {
  const Vector& half = convex.half;
  if (convex.is(Convex::Kind::kHull)) return convex.polytope->distribution.volume;
  if (convex.is(Convex::Kind::kBox)) return 8 * half.x() * half.y() * half.z();
  return kUnitDiscArea * squared(half.x() + convex.rounding) *
         (2 * half.y() + 4 * convex.rounding / 3);
}

PlaneCut cut_by_plane(const Convex& convex, const Vector& normal, float offset) {
  if (offset >= convex.extent(quad(normal)) + convex.rounding) return {.share = 1};
  if (-offset >= convex.extent(quad(-normal)) + convex.rounding) return {};
  if (convex.is(Convex::Kind::kSphere)) return cut_sphere(convex.rounding, normal, offset);
  PlaneCutter cutter(normal, offset);
  if (convex.is(Convex::Kind::kBox)) {
    add_box_faces(convex.half, cutter);
  } else if (convex.is(Convex::Kind::kHull)) {
    add_hull_faces(*convex.polytope, cutter);
  } else {
    add_round_faces(convex, normal, cutter);
  }
  return cutter.result();
}

}  // namespace tickwire::physics
