#include "client-cli/watch/triangles.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>
#include <utility>

#include "proto/wire/vectors.hpp"

namespace tickwire::cli {
namespace {

using Triangles = std::vector<Triangle>;

/// Gives a convex shape's furthest point in a direction.
using Support = std::function<Vec3(Vec3)>;

Vec3 point_at(const Floats& list, int index) {
  return {list[3 * index], list[3 * index + 1], list[3 * index + 2]};
}

void add_quad(Triangles& out, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  constexpr float kSliver = 1e-4F;  // Of the longest edge.
  for (const Triangle& t : {Triangle{a, b, c}, Triangle{a, c, d}}) {
    const float longest = std::max(glm::distance(t[0], t[1]), glm::distance(t[0], t[2]));
    const float height = glm::length(glm::cross(t[1] - t[0], t[2] - t[0])) / longest;
    if (height > longest * kSliver) out.push_back(t);
  }
}

/// Wraps a convex shape in a grid of directions. Those just either side of each axis find the
/// edges of flat faces.
Triangles wrap(const Support& support) {
  constexpr std::array kGrid{-1.F, -1e-6F, 1e-6F, 1.F};
  Triangles out;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float side : {-1.F, 1.F}) {
      const auto corner = [&](std::size_t i, std::size_t j) {
        Vec3 direction(side);
        direction[(axis + 1) % 3] = kGrid[i];
        direction[(axis + 2) % 3] = kGrid[j];
        return support(glm::normalize(direction));
      };
      for (std::size_t i = 1; i < kGrid.size(); ++i) {
        for (std::size_t j = 1; j < kGrid.size(); ++j) {
          add_quad(out, corner(i - 1, j - 1), corner(i, j - 1), corner(i, j), corner(i - 1, j));
        }
      }
    }
  }
  return out;
}

Vec3 furthest(const Floats& points, Vec3 direction) {
  Vec3 best(0);
  for (int i = 0; i < points.size() / 3; ++i) {
    if (i == 0 || glm::dot(point_at(points, i) - best, direction) > 0) best = point_at(points, i);
  }
  return best;
}

Triangles of_mesh(const pb::Shape::Mesh& mesh) {
  const auto vertices = static_cast<std::uint32_t>(mesh.vertices_size() / 3);
  if (std::ranges::any_of(mesh.indices(), [&](std::uint32_t i) { return i >= vertices; }))
    return {};
  const auto corner = [&](int i) {
    return point_at(mesh.vertices(), static_cast<int>(mesh.indices(i)));
  };
  Triangles out;
  for (int i = 0; i + 2 < mesh.indices_size(); i += 3) {
    out.push_back({corner(i), corner(i + 1), corner(i + 2)});
  }
  return out;
}

Triangles of_heightfield(const pb::Shape::Heightfield& field) {
  const std::size_t columns = field.columns();
  const std::size_t rows = field.rows();
  if (std::cmp_not_equal(columns * rows, field.heights_size()) || columns == 0) return {};
  const float spacing = field.has_spacing() ? field.spacing() : 1;
  const Vec3 centre = Vec3(columns - 1, 0, rows - 1) * (spacing / 2);
  const auto corner = [&](std::size_t x, std::size_t z) {
    const float height = field.heights(static_cast<int>(z * columns + x));
    return Vec3(x, 0, z) * spacing + Vec3(0, height, 0) - centre;
  };
  const std::unordered_set<std::size_t> holes(field.holes().begin(), field.holes().end());
  Triangles out;
  for (std::size_t z = 1; z < rows; ++z) {
    for (std::size_t x = 1; x < columns; ++x) {
      if (holes.contains((z - 1) * (columns - 1) + x - 1)) continue;
      add_quad(out, corner(x - 1, z - 1), corner(x, z - 1), corner(x, z), corner(x - 1, z));
    }
  }
  return out;
}

Triangles of_compound(const pb::Shape::Compound& compound) {
  Triangles out;
  for (const auto& child : compound.children()) {
    const Vec3 position = to_vec3(child.position());
    const Quat rotation = glm::normalize(to_quat(child.rotation()));
    for (Triangle triangle : triangles_of(child.shape())) {
      for (Vec3& corner : triangle) corner = position + rotation * corner;
      out.push_back(triangle);
    }
  }
  return out;
}

}  // namespace

std::vector<Triangle> triangles_of(const pb::Shape& shape) {
  switch (shape.kind_case()) {
    case pb::Shape::kBox:
      return wrap([&](Vec3 d) { return glm::sign(d) * to_vec3(shape.box().size()) / 2.F; });
    case pb::Shape::kSphere:
      return wrap([&](Vec3 d) { return d * shape.sphere().radius(); });
    case pb::Shape::kCapsule:
      return wrap([&round = shape.capsule()](Vec3 d) {
        const float half_shaft = round.height() / 2 - round.radius();
        return d * round.radius() + Vec3(0, glm::sign(d.y) * half_shaft, 0);
      });
    case pb::Shape::kCylinder:
      return wrap([&round = shape.cylinder()](Vec3 d) {
        return glm::normalize(Vec3(d.x, 0, d.z)) * round.radius() +
               Vec3(0, glm::sign(d.y) * round.height() / 2, 0);
      });
    case pb::Shape::kHull:
      return wrap([&](Vec3 d) { return furthest(shape.hull().points(), d); });
    case pb::Shape::kMesh:
      return of_mesh(shape.mesh());
    case pb::Shape::kHeightfield:
      return of_heightfield(shape.heightfield());
    case pb::Shape::kCompound:
      return of_compound(shape.compound());
    case pb::Shape::KIND_NOT_SET:
      break;
  }
  return {};
}

}  // namespace tickwire::cli
