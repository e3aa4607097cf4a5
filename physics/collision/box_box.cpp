#include "physics/collision/box_box.hpp"

namespace tickwire::physics {

Separation separate_boxes(const Placed& a, const Placed& b, float enough) {
  // Everything is in a's frame, where b's axes are the columns of `turn`.
  const Matrix turn = a.frame.getBasis().transposeTimes(b.frame.getBasis());
  const Matrix spread = turn.absolute();
  const Vector apart = a.frame.invXform(b.centre());
  const Vector& half_a = a.convex.half;
  const Vector& half_b = b.convex.half;
  const auto along = [&](const Vector& axis, float gap, bool is_flat) {
    return Separation{.normal = a.frame.getBasis() * (axis.dot(apart) < 0 ? -axis : axis),
                      .gap = gap,
                      .is_flat = is_flat};
  };

  // Near ties go to a's faces, then to b's, so that a resting contact keeps its normal.
  const float preference = 0.05F * slop_between(a.convex, b.convex);
  const Vector gaps_a = apart.absolute() - half_a - spread * half_b;
  const Vector gaps_b = (apart * turn).absolute() - half_b - half_a * spread;
  const int face_a = gaps_a.maxAxis();
  const int face_b = gaps_b.maxAxis();
  const Separation face = gaps_b[face_b] > gaps_a[face_a] + preference
                              ? along(turn.getColumn(face_b), gaps_b[face_b], true)
                              : along(Matrix::getIdentity()[face_a], gaps_a[face_a], true);
  if (face.gap > enough) return face;

  float best = face.gap + 2 * preference;
  int best_edges = -1;
#pragma GCC unroll 9
  for (int edges = 0; edges < 9; ++edges) {
    const int i = edges / 3;
    const int j = edges % 3;
    const int i1 = (i + 1) % 3;
    const int i2 = (i + 2) % 3;
    const int j1 = (j + 1) % 3;
    const int j2 = (j + 2) % 3;
    const float length2 = squared(turn[i1][j]) + squared(turn[i2][j]);
    const float gap = std::abs(apart[i2] * turn[i1][j] - apart[i1] * turn[i2][j]) -
                      half_a[i1] * spread[i2][j] - half_a[i2] * spread[i1][j] -
                      half_b[j1] * spread[i][j2] - half_b[j2] * spread[i][j1];
    const bool has_direction = length2 > 1e-4F;
    if (has_direction && gap > best * std::sqrt(length2)) {
      best = gap / std::sqrt(length2);
      best_edges = edges;
    }
  }
  if (best_edges < 0) return face;
  const Vector across = Matrix::getIdentity()[best_edges / 3].cross(turn.getColumn(best_edges % 3));
  return along(across.normalized(), best, false);
}

}  // namespace tickwire::physics
