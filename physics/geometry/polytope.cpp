#include "physics/geometry/polytope.hpp"

#include <tuple>
#include <utility>

#include <LinearMath/btConvexHullComputer.h>

#include "physics/api/shape.hpp"

namespace tickwire::physics {
namespace {

/// Bullet builds hulls on an integer grid, which splits a flat face into such facets.
struct Facet {
  std::vector<int> corners;
  Vector area = zero();  // Twice the area, along the normal.
};

std::vector<Facet> facets_of(const btConvexHullComputer& hull, std::span<const Vector> vertices) {
  std::vector<Facet> facets(hull.faces.size());
  for (int index = 0; Facet & facet : facets) {
    const auto* first = &hull.edges[hull.faces[index++]];
    const Vector& apex = vertices[first->getSourceVertex()];
    const auto* edge = first;
    do {
      facet.corners.push_back(edge->getSourceVertex());
      facet.area += (vertices[edge->getSourceVertex()] - apex)
                        .cross(vertices[edge->getTargetVertex()] - apex);
      edge = edge->getNextEdgeOfFace();
    } while (edge != first);
  }
  std::ranges::stable_sort(facets, std::greater{},
                           [](const Facet& facet) { return facet.area.length2(); });
  return facets;
}

/// Sums the tetrahedra between the origin and each facet.
Distribution distribution_of(std::span<const Facet> facets, std::span<const Vector> vertices) {
  float volume = 0;
  Vector moment = zero();
  Matrix spread = diagonal(zero());
  for (const Facet& facet : facets) {
    for (std::size_t i = 2; i < facet.corners.size(); ++i) {
      const Vector& a = vertices[facet.corners[0]];
      const Vector& b = vertices[facet.corners[i - 1]];
      const Vector& c = vertices[facet.corners[i]];
      const Vector sum = a + b + c;
      const float share = a.triple(b, c) / 6;
      volume += share;
      moment += sum * (share / 4);
      spread += (outer_product(a, a) + outer_product(b, b) + outer_product(c, c) +
                 outer_product(sum, sum)) *
                (share / 20);
    }
  }
  const Vector centre = moment / volume;
  spread = spread * (1 / volume) - outer_product(centre, centre);
  return {volume, centre, diagonal(splat(spread[0][0] + spread[1][1] + spread[2][2])) - spread};
}

/// The convex outline of points in a plane, by Andrew's monotone chain.
std::vector<int> outline_of(std::vector<int> points, std::span<const Vector> vertices,
                            const Vector& normal) {
  const Vector across = perpendicular_to(normal);
  const Vector up = normal.cross(across);
  std::ranges::sort(points, {}, [&](int i) {
    return std::tuple(vertices[i].dot(across), vertices[i].dot(up), i);
  });
  std::vector<int> outline;
  for (int side = 0; side < 2; ++side) {
    const std::size_t start = outline.size();
    for (const int point : points) {
      while (outline.size() >= start + 2) {
        const Vector& from = vertices[outline[outline.size() - 2]];
        if (normal.triple(vertices[outline.back()] - from, vertices[point] - from) > 0) break;
        outline.pop_back();
      }
      outline.push_back(point);
    }
    outline.pop_back();
    std::ranges::reverse(points);
  }
  return outline;
}

std::vector<int> thinned(const std::vector<int>& outline) {
  const std::size_t count = std::min<std::size_t>(outline.size(), kMaxFaceCorners);
  std::vector<int> corners(count);
  for (std::size_t i = 0; i < count; ++i) corners[i] = outline[i * outline.size() / count];
  return corners;
}

bool is_covered(const Polytope& polytope, const Facet& facet) {
  return std::ranges::any_of(polytope.faces_at_vertex[facet.corners[0]], [&](int face) {
    return std::ranges::all_of(facet.corners, [&](int corner) {
      return std::ranges::binary_search(polytope.faces_at_vertex[corner], face);
    });
  });
}

void add_face(Polytope& polytope, const Facet& facet) {
  constexpr float kFlatness = 1e-3F;  // Ten cells of Bullet's grid.
  const Vector normal = facet.area.normalized();
  const auto height = [&](int vertex) { return polytope.vertices[vertex].dot(normal); };
  float floor = height(polytope.support.farthest(quad(normal))) * (1 - kFlatness);
  for (const int corner : facet.corners) floor = std::min(floor, height(corner));

  std::vector<int> members;
  for (int vertex = 0; vertex < std::ssize(polytope.vertices); ++vertex) {
    if (height(vertex) < floor) continue;
    members.push_back(vertex);
    polytope.faces_at_vertex[vertex].push_back(static_cast<int>(polytope.faces.size()));
  }
  polytope.faces.push_back(
      {normal, thinned(outline_of(std::move(members), polytope.vertices, normal))});
}

void add_planes(Polytope& polytope, std::span<const Facet> facets) {
  int count = 0;
  Vector last = zero();
  for (const Facet& facet : facets) {
    const Vector normal = direction_or(facet.area, last);
    if (normal == std::exchange(last, normal)) continue;
    const float offset = polytope.vertices[polytope.support.farthest(quad(normal))].dot(normal);
    if (count % 4 == 0) polytope.planes.emplace_back();
    polytope.planes.back().normals.set(count % 4, quad(normal));
    polytope.planes.back().offsets[count++ % 4] = offset;
    polytope.inner_radius = std::min(polytope.inner_radius, offset);
  }
}

}  // namespace

Polytope::Polytope(std::span<const float> points) {
  btConvexHullComputer hull;
  hull.compute(points.data(), 3 * sizeof(float), static_cast<int>(points.size() / 3), 0, 0);
  Bounds bounds;
  for (int i = 0; i < hull.vertices.size(); ++i) {
    const auto point = points.subspan(std::size_t{3} * hull.original_vertex_index[i]);
    vertices.emplace_back(point[0], point[1], point[2]);
    bounds = bounds.merged({vertices.back(), vertices.back()});
  }
  for (Vector& vertex : vertices) vertex -= bounds.centre();

  const std::vector<Facet> facets = facets_of(hull, vertices);
  distribution = distribution_of(facets, vertices);
  const float size = bounds.half().length();
  if (facets.size() < 4 || !(distribution.volume > 1e-5F * size * facets[0].area.length())) {
    throw ShapeError("the points enclose no volume: a hull needs four that are not in one plane");
  }
  for (Vector& vertex : vertices) vertex -= distribution.centre;
  distribution.centre += bounds.centre();

  support = SupportMap(vertices);
  add_planes(*this, facets);
  faces_at_vertex.resize(vertices.size());
  for (const Facet& facet : facets) {
    if (facet.area.length2() > 0 && !is_covered(*this, facet)) add_face(*this, facet);
  }
}

}  // namespace tickwire::physics
