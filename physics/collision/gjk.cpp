#include "physics/collision/gjk.hpp"

#include "physics/collision/simplex.hpp"
#include "physics/geometry/vectorise.hpp"

namespace tickwire::physics {
namespace {

/// Only curved pieces take more than a handful.
constexpr int kMostGjkRounds = 32;

/// Where a cylinder touches with its side, the capsule around it touches in the same place. That
/// has a straight core, on which GJK ends exactly and at once.
struct GjkCore {
  static bool touches_with_side(const Placed& piece, Quad normal) {
    return piece.convex.is(Convex::Kind::kCylinder) && std::abs(piece.to_local(normal)[1]) < 0.003F;
  }

  [[nodiscard]] float rounding() const { return is_axis ? convex.half.x() : convex.rounding; }
  [[nodiscard]] Quad kept(Quad point) const { return is_axis ? point * Quad{0, 1, 0, 0} : point; }
  [[nodiscard, gnu::always_inline]] Quad support(Quad direction) const {
    return is_axis ? Quad{0, std::copysign(convex.half.y(), direction[1]), 0, 0}
                   : convex.support(direction);
  }

  const Convex& convex;
  bool is_axis;
};

/// The algorithm of Gilbert, Johnson and Keerthi, in b's frame.
class Gjk {
 public:
  Gjk(const Placed& a, const Placed& b, bool may_use_sides, const SeparationCache& cache)
      : a_{a.convex, may_use_sides && GjkCore::touches_with_side(a, cache.normal)},
        b_{b.convex, may_use_sides && GjkCore::touches_with_side(b, cache.normal)},
        placed_b_(b),
        slop_(slop_between(a.convex, b.convex)) {
    const Frame frame = within(b.frame, a.frame);
    rows_ = rows_of(frame);
    rows_of_points_ = {to_point(rows_.x), to_point(rows_.y), to_point(rows_.z)};
    origin_ = to_point(origin_of(frame));
    normal_ = to_point(b.to_local(cache.normal));
    for (int i = 0; i < cache.count; ++i)
      simplex_.add(corner_of(a_.kept(cache.on_a[i]), b_.kept(cache.on_b[i])));
  }

  /// GJK finds the point of the Minkowski difference that is nearest to a query point outside it.
  /// While the origin may be inside, the query stands back from it along the best normal so far.
  /// The way from there to the nearest point then gives a gap that is no less.
  Separation climb(float enough) {
    const double tolerance = 0.02 * slop_;
    const double enough_core = enough + rounding();
    Point query(0);
    Point best_normal = normal_;
    double best = -kFar;
    double height = resume(query);  // The simplex lies this far along the normal.
    for (int round = 0; round < kMostGjkRounds; ++round) {
      const Simplex::Corner corner = support();
      const double gap = glm::dot(normal_, corner.point);
      const bool has_converged = height - gap < tolerance;
      if (has_converged && (gap < best + tolerance || query == Point(0))) return result(gap, false);
      if (gap > best) {
        best = gap;
        best_normal = normal_;
        query = query_for(gap);
      }
      if (!has_converged) simplex_.add(corner);
      const Point last_normal = normal_;
      if (!aim_from(query, height)) break;
      if (has_converged && glm::dot(normal_, last_normal) > 1 - 1e-10) return result(gap, false);
      if (best > enough_core) break;
    }
    normal_ = best_normal;
    return result(best, best > enough_core);
  }

  bool finds_parting() {
    double height = 0;
    for (int round = 0; round < kMostGjkRounds; ++round) {
      if (simplex_.count() > 0 && !aim_from(Point(0), height)) return false;
      const Simplex::Corner corner = support();
      if (glm::dot(normal_, corner.point) > -slop_) return true;
      simplex_.add(corner);
    }
    return false;
  }

  void store(SeparationCache& cache) const {
    cache.normal = world_normal();
    cache.count = simplex_.count();
    for (int i = 0; i < cache.count; ++i) {
      cache.on_a[i] = simplex_[i].on_a;
      cache.on_b[i] = simplex_[i].on_b;
    }
  }

  [[nodiscard]] bool took_a_wrong_side(const Placed& a, Quad normal) const {
    return (a_.is_axis && !GjkCore::touches_with_side(a, normal)) ||
           (b_.is_axis && !GjkCore::touches_with_side(placed_b_, normal));
  }

 private:
  [[nodiscard]] float rounding() const { return a_.rounding() + b_.rounding(); }
  [[nodiscard]] Quad world_normal() const { return axes_of(placed_b_.frame).dot(to_quad(normal_)); }

  [[nodiscard]] Simplex::Corner corner_of(Quad on_a, Quad on_b) const {
    const Point local = to_point(on_a);
    const Point turned(glm::dot(rows_of_points_[0], local), glm::dot(rows_of_points_[1], local),
                       glm::dot(rows_of_points_[2], local));
    return {to_point(on_b) - origin_ - turned, on_a, on_b};
  }

  [[nodiscard, gnu::always_inline]] Simplex::Corner support() const {
    const Quad normal = to_quad(normal_);
    return corner_of(a_.support(rows_.dot(normal)), b_.support(-normal));
  }

  [[nodiscard]] Point query_for(double gap) const {
    return gap > slop_ / 4 ? Point(0) : normal_ * (gap - 2 * slop_);
  }

  /// Turns the normal to the simplex's nearest point, unless the simplex holds the query.
  bool aim_from(const Point& query, double& height) {
    const Point way = simplex_.reduce(query);
    const double distance2 = glm::dot(way, way);
    if (!(distance2 > 1e-18)) return false;
    normal_ = way * (1 / std::sqrt(distance2));
    height = glm::dot(normal_, simplex_[0].point);
    return true;
  }

  /// Takes the normal from the cached simplex, if that still faces much the same way.
  double resume(Point& query) {
    if (simplex_.count() == 0) return kFar;
    const Point cached = normal_;
    double height = kFar;
    for (int i = 0; i < simplex_.count(); ++i)
      height = std::min(height, glm::dot(cached, simplex_[i].point));
    query = query_for(height);
    if (aim_from(query, height) && glm::dot(normal_, cached) > 0.9) return height;
    normal_ = cached;
    return kFar;
  }

  [[nodiscard]] bool spans_a_face(const Convex& convex, Quad Simplex::Corner::*on) const {
    const auto differ = [&](int i, int k) {
      return (lanes_of(simplex_[i].*on != simplex_[k].*on) & 7) != 0;
    };
    return simplex_.count() == 3 && convex.is(Convex::Kind::kHull) && differ(0, 1) &&
           differ(1, 2) && differ(0, 2);
  }

  [[nodiscard]] Separation result(double core_gap, bool is_rough) const {
    const Quad normal = world_normal();
    const float gap = static_cast<float>(core_gap) - rounding();
    if (is_rough) return {.normal = from_quad(normal), .gap = gap, .is_rough = true};
    return {from_quad(normal), gap,
            from_quad(placed_b_.point(simplex_.witness_on_b()) - normal * b_.rounding()),
            spans_a_face(a_.convex, &Simplex::Corner::on_a) ||
                spans_a_face(b_.convex, &Simplex::Corner::on_b)};
  }

  GjkCore a_;
  GjkCore b_;
  Placed placed_b_;
  double slop_;
  Quad3 rows_;  // These three place a in b's frame.
  std::array<Point, 3> rows_of_points_;
  Point origin_;
  Simplex simplex_;
  Point normal_;
};

}  // namespace

Separation climb_to_widest_gap(const Placed& a, const Placed& b, float enough,
                               SeparationCache& cache) {
  return vectorised([&] {
    for (bool may_use_sides = true;; may_use_sides = false) {
      Gjk gjk(a, b, may_use_sides, cache);
      const Separation found = gjk.climb(enough);
      gjk.store(cache);
      if (found.is_rough || !gjk.took_a_wrong_side(a, cache.normal)) return found;
    }
  });
}

bool find_parting_direction(const Placed& a, const Placed& b, SeparationCache& cache) {
  Gjk gjk(a, b, false, cache);
  if (!gjk.finds_parting()) return false;
  gjk.store(cache);
  return true;
}

}  // namespace tickwire::physics
