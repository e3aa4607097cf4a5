#include "physics/collision/sweep.hpp"

namespace tickwire::physics {
namespace {

/// The most by which turning can carry a piece along a normal in unit time.
float turning_bound(const Traveller& mover, const Vector& normal) {
  const Vector& turn = mover.glide.move.angular;
  const Convex& convex = mover.convex;
  const Placed start = mover.start();
  const float offset2 = start.centre().distance2(mover.glide.centre);
  if (turn.isZero() || (convex.core_radius == 0 && offset2 == 0)) return 0;

  const float tilt2 = turn.cross(normal).length2();
  // Spinning about its own axis does not change where a round piece is.
  const bool has_axis = convex.is(Convex::Kind::kCylinder) || convex.is(Convex::Kind::kCapsule);
  const float own2 = has_axis ? std::min(tilt2, turn.cross(start.axis(1)).length2()) : tilt2;
  return std::sqrt(own2) * convex.core_radius + (offset2 > 0 ? std::sqrt(tilt2 * offset2) : 0);
}

/// The most by which turning accelerates a point of a piece's core.
float bending_bound(const Traveller& mover) {
  const float arm = mover.convex.core_radius + mover.start().centre().distance(mover.glide.centre);
  return mover.glide.move.angular.length2() * arm;
}

}  // namespace

Frame Glide::frame_at(float time) const {
  if (time == 0) return frame;
  if (move.angular.isZero()) return Frame(frame.getBasis(), frame.getOrigin() + move.linear * time);
  const Matrix turned(rotation_by(move.angular * time));
  return Frame(turned * frame.getBasis(), centre_at(time) + turned * (frame.getOrigin() - centre));
}

float closing_bound(const Traveller& a, const Traveller& b, const Vector& normal) {
  return (a.glide.move.linear - b.glide.move.linear).dot(normal) + turning_bound(a, normal) +
         turning_bound(b, normal);
}

std::optional<Touch> first_touch(const Traveller& a, const Traveller& b, const Separation& start,
                                 const TouchSearch& search) {
  // Only a piece that whirls right beside another needs more than a few.
  constexpr int kMaxAdvances = 200;
  Touch touch{0, start};
  float last_rate = BT_LARGE_FLOAT;  // At which the gap really shrank.
  std::optional<std::pair<Frame, Frame>> ends;
  for (int advance = 0; advance < kMaxAdvances; ++advance) {
    const float gap = touch.separation.gap;
    const float remaining = gap - search.gap;
    if (remaining <= search.tolerance) break;
    const Vector& normal = touch.separation.normal;
    const float time_left = search.horizon - touch.time;
    float closing = closing_bound(a, b, normal);
    if (closing * time_left < remaining) return std::nullopt;
    if (const float bending = bending_bound(a) + bending_bound(b); bending > 0) {
      // Each point keeps near the chord of its arc, which is a far closer bound for a small turn.
      if (!ends) ends = {a.glide.frame_at(search.horizon), b.glide.frame_at(search.horizon)};
      const float last_gap = gap_along({a.convex, ends->first}, {b.convex, ends->second}, normal);
      closing = std::min(closing, (gap - last_gap) / time_left + bending * time_left / 2);
      if (closing * time_left < remaining) return std::nullopt;
    }
    const float likely = remaining / std::clamp(last_rate, closing * 1e-3F, closing);
    const float stride = std::min({likely, (remaining + search.slack) / closing, time_left});
    touch.time += stride;
    touch.separation =
        separate({a.convex, a.glide.frame_at(touch.time)}, {b.convex, b.glide.frame_at(touch.time)},
                 search.gap + search.tolerance + closing * (time_left - stride));
    last_rate = (gap - touch.separation.gap) / stride;
  }
  return touch;
}

float PieceMatcher::least_gap(const Collider& a, const Frame& frame_a, const Collider& b,
                              const Frame& frame_b, float enough) {
  float least = enough;
  match(a, {.frame = frame_a}, b, {.frame = frame_b}, std::max(enough, 0.F),
        [&](const Traveller& of_a, const Traveller& of_b) {
          least = std::min(least, separate(of_a.start(), of_b.start(), least).gap);
        });
  return least;
}

void PieceMatcher::find_near(const Collider& host, const Glide& host_glide, const Bounds& box,
                             float core_radius, const Glide& guest, float margin,
                             std::vector<Piece>& pieces) {
  const Vector travel = guest.move.linear - host_glide.move.linear;
  const float arm = core_radius + guest.frame.getOrigin().distance(guest.centre);
  const float host_arm =
      host.core_radius + host_glide.frame.getOrigin().distance(host_glide.centre);
  const float meeting_arm =
      guest.centre.distance(host_glide.centre) + travel.length() + arm + box.half().length();
  const float slack = swing(guest.move.angular, arm) +
                      swing(host_glide.move.angular, std::min(host_arm, meeting_arm));
  pieces.clear();
  host.find_pieces(box.grown(margin + slack), travel * host_glide.frame.getBasis(), pieces);
}

}  // namespace tickwire::physics
