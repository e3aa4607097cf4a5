#include "scene/gltf/meshes.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <glm/gtc/type_ptr.hpp>

#include "scene/fields.hpp"
#include "scene/gltf/accessors.hpp"

namespace tickwire::gltf {
namespace {

using Triangle = std::array<std::size_t, 3>;

/// The vertices' positions, with the morph targets at their resting weights.
std::vector<double> read_positions(const tinygltf::Model& model,
                                   const tinygltf::Primitive& primitive,
                                   const std::vector<double>& weights, Slice slice) {
  std::vector<double> positions =
      read_accessor(model, primitive.attributes.at("POSITION"), TINYGLTF_TYPE_VEC3, slice);
  for (std::size_t i = 0; i < std::min(weights.size(), primitive.targets.size()); ++i) {
    const auto target = primitive.targets[i].find("POSITION");
    if (weights[i] == 0 || target == primitive.targets[i].end()) continue;
    const std::vector<double> shifts =
        read_accessor(model, target->second, TINYGLTF_TYPE_VEC3, slice);
    if (shifts.size() != positions.size()) throw InputError("a morph target has the wrong count");
    for (std::size_t k = 0; k < shifts.size(); ++k) positions[k] += weights[i] * shifts[k];
  }
  return positions;
}

/// The vertex at each corner.
std::vector<std::uint32_t> read_corners(const tinygltf::Model& model,
                                        const tinygltf::Primitive& primitive) {
  const std::size_t vertices =
      item_at(model.accessors, primitive.attributes.at("POSITION"), "accessors").count;
  check_count("the mesh", vertices, 0, 3 * limits::kTriangles, "vertices");
  std::vector<std::uint32_t> corners;
  if (primitive.indices < 0) {
    corners.resize(vertices);
    std::iota(corners.begin(), corners.end(), 0);
    return corners;
  }
  for (const double index : read_accessor(model, primitive.indices, TINYGLTF_TYPE_SCALAR)) {
    corners.push_back(to_index(index, vertices));
  }
  return corners;
}

/// Which of a primitive's corners make the triangle that ends at corner `last`.
Triangle triangle_ending_at(std::size_t last, int mode) {
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, last - 1, last};
  if (mode == TINYGLTF_MODE_TRIANGLE_STRIP && last % 2 == 1) return {last - 1, last - 2, last};
  return {last - 2, last - 1, last};
}

void add_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                   const std::vector<double>& weights, const glm::dmat3& stretch,
                   pb::Shape::Mesh& mesh) {
  const std::vector<std::uint32_t> corners = read_corners(model, primitive);
  if (corners.empty()) return;
  // Primitives may share one long list of positions, so only those in use are read and kept.
  const auto [lowest, highest] = std::ranges::minmax(corners);
  const std::vector<double> positions =
      read_positions(model, primitive, weights, {lowest, highest + 1});
  constexpr std::uint32_t kUnused = 0xFFFFFFFF;
  std::vector<std::uint32_t> kept(positions.size() / 3, kUnused);
  const auto keep = [&](std::size_t vertex) {
    if (kept[vertex] == kUnused) {
      kept[vertex] = mesh.vertices_size() / 3;
      const Vec3 position = stretch * glm::make_vec3(&positions[3 * vertex]);
      for (int axis = 0; axis < 3; ++axis) mesh.add_vertices(position[axis]);
    }
    return kept[vertex];
  };
  const bool mirrored = glm::determinant(stretch) < 0;
  const std::size_t step = primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
  for (std::size_t last = 2; last < corners.size(); last += step) {
    Triangle triangle = triangle_ending_at(last, primitive.mode);
    for (std::size_t& corner : triangle) corner = corners[corner] - lowest;
    auto& [a, b, c] = triangle;
    if (a == b || b == c || a == c) continue;  // How strips are joined.
    if (mirrored) std::swap(b, c);
    for (const std::size_t vertex : triangle) mesh.add_indices(keep(vertex));
  }
  check_count("the mesh", mesh.indices_size() / 3, 0, limits::kTriangles, "triangles");
}

bool has_triangles(const tinygltf::Primitive& primitive) {
  return primitive.mode >= TINYGLTF_MODE_TRIANGLES &&
         primitive.mode <= TINYGLTF_MODE_TRIANGLE_FAN && primitive.attributes.contains("POSITION");
}

}  // namespace

pb::Shape::Mesh read_triangles(const tinygltf::Model& model, const tinygltf::Node& node,
                               const glm::dmat3& stretch) {
  const tinygltf::Mesh& source = item_at(model.meshes, node.mesh, "meshes");
  const std::vector<double>& weights = node.weights.empty() ? source.weights : node.weights;
  pb::Shape::Mesh mesh;
  for (const tinygltf::Primitive& primitive : source.primitives) {
    if (has_triangles(primitive)) add_primitive(model, primitive, weights, stretch, mesh);
  }
  check_numbers("vertices", mesh.vertices(), limits::either_way(limits::kDistance));
  return mesh;
}

}  // namespace tickwire::gltf
