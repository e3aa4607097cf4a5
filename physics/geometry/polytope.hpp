#pragma once

#include <array>
#include <span>
#include <vector>

#include "physics/geometry/mass.hpp"

namespace tickwire::physics {

/// A contact needs no more of a face's outline than this.
inline constexpr int kMaxFaceCorners = 32;

/// The convex hull of some points, with whole faces, centred on its centre of mass.
struct Polytope {
  struct Face {
    Vector normal;
    float offset;
    std::vector<int> corners;  // Anticlockwise, seen from outside.
  };

  /// Throws ShapeError if the points enclose no volume.
  explicit Polytope(std::span<const float> points);

  /// The index of the vertex that lies farthest in a direction.
  [[nodiscard]] int farthest(const Vector& direction) const;

  std::vector<Vector> vertices;
  std::vector<Face> faces;
  std::vector<std::vector<int>> faces_at_vertex;
  Distribution distribution;  // In the frame of the points as they were given.

 private:
  std::vector<std::array<Quad, 3>> packed_;  // The vertices by coordinate, four at a time.
};

inline int Polytope::farthest(const Vector& direction) const {
  Quad most{};
  QuadMask best{};
  QuadMask index{0, 1, 2, 3};
  for (const auto& [x, y, z] : packed_) {
    const Quad height = x * direction.x() + y * direction.y() + z * direction.z();
    best = height > most ? index : best;
    most = height > most ? height : most;
    index += 4;
  }
  const auto fold = [&](Quad other_most, QuadMask other_best) {
    best = other_most > most ? other_best : best;
    most = other_most > most ? other_most : most;
  };
  fold(__builtin_shufflevector(most, most, 2, 3, 0, 1),
       __builtin_shufflevector(best, best, 2, 3, 0, 1));
  fold(__builtin_shufflevector(most, most, 1, 0, 3, 2),
       __builtin_shufflevector(best, best, 1, 0, 3, 2));
  return best[0];
}

}  // namespace tickwire::physics
