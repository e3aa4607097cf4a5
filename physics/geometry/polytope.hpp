#pragma once

#include <span>
#include <vector>

#include "physics/geometry/mass.hpp"
#include "physics/geometry/support_map.hpp"

namespace tickwire::physics {

/// A contact needs no more of a face's outline than this.
inline constexpr int kMaxFaceCorners = 32;

/// The convex hull of some points, with whole faces, centred on its centre of mass.
struct Polytope {
  struct Face {
    Vector normal;
    std::vector<int> corners;  // They run anticlockwise, seen from outside.
  };

  struct Planes {
    Quad3 normals;
    Quad offsets = four(kFar);  // A spare lane has every point far behind it.
  };

  /// Throws ShapeError if the points enclose no volume.
  explicit Polytope(std::span<const float> points);

  /// Of the faces at the vertex that lies farthest in a direction, the one that faces it best.
  [[nodiscard]] const Face& face_toward(Quad direction) const;

  std::vector<Vector> vertices;
  SupportMap support;
  std::vector<Face> faces;  // Facets that are almost coplanar count as one.
  std::vector<std::vector<int>> faces_at_vertex;
  std::vector<Planes> planes;  // These bound the hull exactly, four at a time.
  float inner_radius = kFar;
  Distribution distribution;  // It is in the frame of the points as they were given.
};

inline const Polytope::Face& Polytope::face_toward(Quad direction) const {
  int best = 0;
  float most = -kFar;
  for (const int index : faces_at_vertex[support.farthest(direction)]) {
    const float alignment = dot(quad(faces[index].normal), direction);
    best = alignment > most ? index : best;
    most = std::max(most, alignment);
  }
  return faces[best];
}

}  // namespace tickwire::physics
