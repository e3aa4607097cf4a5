#include "physics/collision/box_box.hpp"

#include "physics/geometry/vectorise.hpp"

namespace tickwire::physics {
namespace {

Separation test_box_axes(const Placed& a, const Placed& b) {
  // Everything is in a's frame, where b's axes are the columns of `turn`.
  const Quad3 axes_a = axes_of(a.frame);
  const Quad3 turn = product(axes_a, rows_of(b.frame));
  const Quad3 spread = turn.absolute();
  const Quad between = origin_of(b.frame) - origin_of(a.frame);
  const Quad apart = a.to_local(between);
  const Quad half_a = quad(a.convex.half);
  const Quad half_b = quad(b.convex.half);
  constexpr Quad kNoFourth{0, 0, 0, -kFar};
  const auto along = [&](Quad axis, float gap, bool is_flat) {
    return Separation{from_quad(dot(axis, between) < 0 ? -axis : axis), gap, std::nullopt, is_flat};
  };

  const Quad faces_a = magnitude(apart) - half_a - spread.transposed().dot(half_b) + kNoFourth;
  const Quad faces_b = magnitude(turn.dot(apart)) - half_b - spread.dot(half_a) + kNoFourth;
  // Each lane crosses one edge of a with another of b's.
  const auto across = [&](Quad row, Quad next_row, Quad last_row, int next, int last) {
    const Quad length2 = next_row * next_row + last_row * last_row;
    const Quad gaps = magnitude(apart[last] * next_row - apart[next] * last_row) -
                      half_a[next] * magnitude(last_row) - half_a[last] * magnitude(next_row) -
                      cycled(half_b * cycled(magnitude(row)) + cycled(half_b) * magnitude(row));
    return length2 > 1e-4F ? gaps / root(length2) : four(-kFar);
  };
  const std::array edges{across(turn.x, turn.y, turn.z, 1, 2), across(turn.y, turn.z, turn.x, 2, 0),
                         across(turn.z, turn.x, turn.y, 0, 1)};

  // Near ties go to a's faces, then to b's, so that a resting contact keeps its normal.
  const float preference = 0.05F * slop_between(a.convex, b.convex);
  const float gap_a = greatest_lane(faces_a)[0];
  const float gap_b = greatest_lane(faces_b)[0];
  const bool is_of_b = gap_b > gap_a + preference;
  const float face_gap = is_of_b ? gap_b : gap_a;
  const Quad widest = greater(greater(edges[0], edges[1]), edges[2]);
  const float edge_gap = greatest_lane(widest)[0];
  if (edge_gap <= face_gap + 2 * preference) {
    const Frame& frame = is_of_b ? b.frame : a.frame;
    const int face = std::min(place_of_greatest(is_of_b ? faces_b : faces_a), 2);
    return along(quad(frame.getBasis().getColumn(face)), face_gap, true);
  }
  const int of_b = std::min(place_of_greatest(widest), 2);
  const int of_a =
      std::min(place_of_greatest(Quad{edges[0][of_b], edges[1][of_b], edges[2][of_b], -kFar}), 2);
  const Quad normal = cross(quad(a.axis(of_a)), quad(b.axis(of_b)));
  return along(normal / length(normal), edge_gap, false);
}

}  // namespace

Separation separate_boxes(const Placed& a, const Placed& b) {
  return vectorised([&] { return test_box_axes(a, b); });
}

}  // namespace tickwire::physics
