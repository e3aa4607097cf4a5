#include "physics/geometry/ray.hpp"

namespace tickwire::physics {
namespace {

/// The span of time in which a ray is inside all of some convex regions.
class Passage {
 public:
  Passage(Quad from, Quad travel) : from_(from), travel_(travel) {}

  void keep_behind(const Quad3& normals, Quad offsets) {
    const Quad heights = normals.dot(from_) - offsets;
    const Quad rates = normals.dot(travel_);
    const Quad times = -heights / rates;
    const Quad entries = rates < 0 ? times : four(-kFar);
    const Quad exits =
        rates > 0 ? times : (((rates == 0) & (heights > 0)) ? four(-kFar) : four(kFar));
    const int lane = place_of_greatest(entries);
    keep(entries[lane], -greatest_lane(-exits)[0], normals[lane]);
  }

  void keep_in_box(Quad half) {
    const Quad3 axes{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    half[3] = kFar;
    keep_behind(axes, half);
    keep_behind(axes * four(-1), half);
  }

  /// The region is a ball in those axes that `axes` holds a one for, and endless in the other.
  void keep_within(float radius, Quad centre, Quad axes) {
    const Quad start = (from_ - centre) * axes;
    const Quad way = travel_ * axes;
    const float speed2 = length2(way);
    const float middle = speed2 > 0 ? -dot(start, way) / speed2 : 0;
    const Quad nearest = start + way * middle;
    const float depth2 = squared(radius) - length2(nearest);
    if (depth2 < 0) {
      exit_ = -kFar;
    } else if (speed2 > 0) {
      const float span = std::sqrt(depth2 / speed2);
      keep(middle - span, middle + span, (nearest - way * span) / radius);
    }
  }

  [[nodiscard]] bool is_empty() const { return entry_ > exit_ || exit_ <= 0; }
  [[nodiscard]] float entry() const { return is_empty() ? kFar : entry_; }
  [[nodiscard]] std::optional<RayHit> hit() const {
    if (is_empty() || entry_ < 0 || entry_ > 1) return std::nullopt;
    return RayHit{entry_ + 0.F, from_quad(normal_)};  // The sum is never -0.
  }

 private:
  void keep(float entry, float exit, Quad normal) {
    exit_ = std::min(exit_, exit);
    if (entry <= entry_) return;
    entry_ = entry;
    normal_ = normal;
  }

  Quad from_;
  Quad travel_;
  Quad normal_{};
  float entry_ = -kFar / 2;
  float exit_ = kFar;
};

}  // namespace

std::optional<RayHit> cast_ray(const Convex& convex, Quad from, Quad travel) {
  constexpr Quad kBall{1, 1, 1, 0};
  Passage passage(from, travel);
  if (convex.is(Convex::Kind::kSphere)) {
    passage.keep_within(convex.rounding, Quad{}, kBall);
  } else if (convex.is(Convex::Kind::kBox)) {
    passage.keep_in_box(quad(convex.half));
  } else if (convex.is(Convex::Kind::kHull)) {
    for (const auto& [normals, offsets] : convex.polytope->planes) {
      passage.keep_behind(normals, offsets);
      if (passage.is_empty()) break;
    }
  } else {
    passage.keep_in_box(Quad{kFar, convex.half.y(), kFar, 0});
    passage.keep_within(convex.half.x() + convex.rounding, Quad{}, Quad{1, 0, 1, 0});
  }
  if (convex.is(Convex::Kind::kCapsule)) {
    for (const Quad end : {quad(convex.half), -quad(convex.half)}) {
      Passage cap(from, travel);
      cap.keep_within(convex.rounding, end, kBall);
      if (cap.entry() < passage.entry()) passage = cap;
    }
  }
  return passage.hit();
}

}  // namespace tickwire::physics
