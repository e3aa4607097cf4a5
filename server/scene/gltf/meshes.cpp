#include "scene/gltf/meshes.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include <glm/gtc/type_ptr.hpp>

#include "scene/fields.hpp"
#include "scene/gltf/accessors.hpp"
#include "scene/gltf/draco.hpp"

namespace tickwire::gltf {
namespace {

enum Mode : std::uint8_t { kTriangles = 4, kStrip, kFan };

/// Reads a primitive's numbers, whether they lie in accessors or Draco has packed them.
class Primitive {
 public:
  Primitive(Model& model, const Json& json)
      : model_(&model), json_(json), packing_(json["extensions"]["KHR_draco_mesh_compression"]) {
    if (packing_) draco_.emplace(model, packing_);
    corners_ = draco_ ? draco_->corners() : read_corners();
    if (corners_.empty() || draco_) return;
    // Primitives may share one long list of positions, so only those in use are read.
    const auto [lowest, highest] = std::ranges::minmax(corners_);
    slice_ = {lowest, highest + 1};
    for (std::uint32_t& corner : corners_) corner -= lowest;
  }

  /// The weights are those of its morph targets, and the bones those of its skin, if it has one.
  void add_to(Meshes::Triangles& mesh, std::span<const double> weights,
              std::span<const glm::dmat4> bones) {
    if (corners_.empty()) return;
    std::vector<double> positions = attribute("POSITION", kVec3);
    morph(positions, weights);
    if (!bones.empty() && json_["attributes"]["JOINTS_0"]) skin(positions, bones);
    constexpr std::uint32_t kUnused = 0xFFFFFFFF;
    std::vector<std::uint32_t> kept(positions.size() / 3, kUnused);
    const std::size_t mode = draco_ ? std::size_t{kTriangles} : json_["mode"].whole(kTriangles);
    for (std::size_t last = 2; last < corners_.size(); last += mode == kTriangles ? 3 : 1) {
      const auto [a, b, c] = triangle_ending_at(last, mode);
      if (a == b || b == c || a == c) continue;  // This is how strips are joined.
      for (const std::size_t vertex : {a, b, c}) {
        if (kept[to_index(static_cast<double>(vertex), kept.size())] == kUnused) {
          kept[vertex] = mesh.vertices.size();
          mesh.vertices.push_back(glm::make_vec3(&positions[3 * vertex]));
        }
        mesh.indices.push_back(kept[vertex]);
      }
    }
    check_count("the mesh", mesh.indices.size() / 3, 0, limits::kTriangles, "triangles");
  }

 private:
  std::vector<std::uint32_t> read_corners() {
    const std::size_t vertices = accessor_of("POSITION")["count"].whole();
    check_count("the mesh", vertices, 0, 3 * limits::kTriangles, "vertices");
    std::vector<std::uint32_t> corners;
    if (!json_["indices"]) {
      model_->pay_to_read(vertices);
      corners.resize(vertices);
      std::iota(corners.begin(), corners.end(), 0);
      return corners;
    }
    for (const double index : read_accessor(*model_, json_["indices"], kScalar)) {
      corners.push_back(to_index(index, vertices));
    }
    return corners;
  }

  [[nodiscard]] std::array<std::uint32_t, 3> triangle_ending_at(std::size_t last,
                                                                std::size_t mode) const {
    const auto& at = corners_;
    if (mode == kFan) return {at[0], at[last - 1], at[last]};
    if (mode == kStrip && last % 2 == 1) return {at[last - 1], at[last - 2], at[last]};
    return {at[last - 2], at[last - 1], at[last]};
  }

  [[nodiscard]] Json accessor_of(const char* name) const {
    return (*model_)["accessors"].follow(json_["attributes"][name]);
  }

  std::vector<double> attribute(const char* name, ElementType type) {
    if (const Json id = packing_["attributes"][name]) {
      return draco_->attribute(id.whole(), accessor_of(name), type.width);
    }
    return read_accessor(*model_, json_["attributes"][name], type, slice_);
  }

  void morph(std::vector<double>& positions, std::span<const double> weights) {
    for (std::size_t i = 0; i < std::min(weights.size(), json_["targets"].size()); ++i) {
      const Json target = json_["targets"].at(i)["POSITION"];
      if (weights[i] == 0 || !target) continue;
      const std::vector<double> shifts = read_accessor(*model_, target, kVec3, slice_);
      if (shifts.size() != positions.size()) throw InputError("a morph target has the wrong count");
      for (std::size_t k = 0; k < shifts.size(); ++k) positions[k] += weights[i] * shifts[k];
    }
  }

  /// As in three.js, four bones count, and weights that are all zero leave a vertex to the first.
  void skin(std::vector<double>& positions, std::span<const glm::dmat4> bones) {
    const std::vector<double> joints = attribute("JOINTS_0", kVec4);
    const std::vector<double> weights = attribute("WEIGHTS_0", kVec4);
    if (joints.size() != positions.size() / 3 * 4 || weights.size() != joints.size()) {
      throw InputError("its joints or weights have the wrong count");
    }
    for (std::size_t vertex = 0; vertex < positions.size() / 3; ++vertex) {
      const glm::dvec4 rest(glm::make_vec3(&positions[3 * vertex]), 1);
      glm::dvec4 shares = glm::make_vec4(&weights[4 * vertex]);
      if (shares == glm::dvec4{0}) shares.x = 1;
      glm::dvec4 sum{0};
      for (int i = 0; i < 4; ++i) {
        if (shares[i] == 0) continue;
        sum += shares[i] * (bones[to_index(joints[4 * vertex + i], bones.size())] * rest);
      }
      for (int axis = 0; axis < 3; ++axis) positions[3 * vertex + axis] = sum[axis] / sum.w;
    }
  }

  Model* model_;
  Json json_;
  Json packing_;
  std::optional<DracoPrimitive> draco_;
  Slice slice_;
  std::vector<std::uint32_t> corners_;  // Each is a vertex, counted from the start of the slice.
};

bool has_triangles(const Json& primitive) {
  const std::size_t mode = primitive["mode"].whole(kTriangles);
  return mode >= kTriangles && mode <= kFan && primitive["attributes"]["POSITION"];
}

}  // namespace

void Meshes::add_mesh(std::size_t mesh, const glm::dmat4& transform, pb::Shape::Mesh& out) {
  append(triangles_of(mesh, nullptr), transform, out);
}

void Meshes::add_node(const Node& node, const glm::dmat4& transform, pb::Shape::Mesh& out) {
  if (const auto mesh = node.json["mesh"].reference()) {
    append(triangles_of(*mesh, &node), transform, out);
  }
}

void Meshes::add_tree(const Node& root, const glm::dmat4& transform, pb::Shape::Mesh& out) {
  std::vector<std::pair<const Node*, glm::dmat4>> stack{{&root, transform}};
  while (!stack.empty()) {
    const auto [node, place] = stack.back();
    stack.pop_back();
    for (const Placement& instance : instances_of(*model_, *node)) {
      model_->pay_to_read(kMat4.width);
      add_node(*node, place * instance.matrix(), out);
    }
    for (const Node* child : node->children) {
      if (!child->local.is_collapsed()) stack.emplace_back(child, place * child->local.matrix());
    }
  }
}

const Meshes::Triangles& Meshes::triangles_of(std::size_t mesh, const Node* node) {
  const Json source = (*model_)["meshes"].at(mesh);
  const Json user = node != nullptr ? node->json : Json();
  const std::vector<double> weights = (user["weights"] ? user : source)["weights"].numbers();
  const bool skinned = node != nullptr && user["skin"].reference();
  const auto [known, is_new] =
      known_.try_emplace({mesh, weights, skinned ? std::optional(node->index) : std::nullopt});
  auto& triangles = known->second;
  if (!is_new) return triangles;
  const std::vector<glm::dmat4> bones = skinned ? bones_of(*node) : std::vector<glm::dmat4>();
  for (const Json& primitive : source["primitives"].items()) {
    if (!has_triangles(primitive)) continue;
    within([&] { return list_item("meshes", mesh); },
           [&] { Primitive(*model_, primitive).add_to(triangles, weights, bones); });
  }
  return triangles;
}

/// A skin puts its vertices in the world wherever its node is, so the node's place is taken out.
std::vector<glm::dmat4> Meshes::bones_of(const Node& node) {
  const Json skin = (*model_)["skins"].follow(node.json["skin"]);
  const glm::dmat4 to_node = glm::inverse(node.world.matrix());
  std::vector<glm::dmat4> bones;
  model_->pay_to_read(kMat4.width * skin["joints"].size());
  for (const Json& joint : skin["joints"].items()) {
    bones.push_back(to_node * nodes_->follow(joint).world.matrix());
  }
  if (!skin["inverseBindMatrices"]) return bones;
  const std::vector<double> binds = read_accessor(*model_, skin["inverseBindMatrices"], kMat4);
  if (binds.size() < kMat4.width * bones.size()) {
    throw InputError("its skin has too few inverse bind matrices");
  }
  for (std::size_t i = 0; i < bones.size(); ++i) {
    bones[i] *= glm::make_mat4(&binds[kMat4.width * i]);
  }
  return bones;
}

void Meshes::append(const Triangles& triangles, const glm::dmat4& transform, pb::Shape::Mesh& out) {
  triangle_count_ += triangles.indices.size() / 3;
  check_count("the level", triangle_count_, 0, limits::kTriangles, "triangles");
  const std::uint32_t first = out.vertices_size() / 3;
  for (const glm::dvec3& vertex : triangles.vertices) {
    const Vec3 position = transform * glm::dvec4(vertex, 1);
    for (int axis = 0; axis < 3; ++axis) out.add_vertices(position[axis]);
  }
  const bool mirrored = glm::determinant(transform) < 0;
  const std::array<std::size_t, 3> order{0, mirrored ? 2U : 1U, mirrored ? 1U : 2U};
  for (std::size_t at = 0; at < triangles.indices.size(); at += 3) {
    for (const std::size_t corner : order) out.add_indices(first + triangles.indices[at + corner]);
  }
}

}  // namespace tickwire::gltf
