#include "scene/level.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "scene/bodies.hpp"
#include "scene/fields.hpp"
#include "scene/gltf/extras.hpp"
#include "scene/gltf/meshes.hpp"

namespace tickwire {
namespace {

/// A node's place in the world: a rigid pose, after a stretch that is baked into its mesh.
struct Placement {
  glm::dvec3 position{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dmat3 stretch{1};
};

bool is_given(std::string_view field, const std::vector<double>& numbers, std::size_t count) {
  if (numbers.empty() || numbers.size() == count) return !numbers.empty();
  throw InputError(field, fmt::format("must be {} numbers, not {}", count, numbers.size()));
}

/// The rotation in a matrix. A mirror is taken to be along X.
glm::dquat rotation_of(glm::dmat3 matrix) {
  const double volume = glm::determinant(matrix);
  if (volume == 0) return {1, 0, 0, 0};
  for (int axis = 0; axis < 3; ++axis) matrix[axis] = glm::normalize(matrix[axis]);
  if (volume < 0) matrix[0] = -matrix[0];
  return glm::normalize(glm::quat_cast(matrix));
}

Placement local_placement(const tinygltf::Node& node) {
  Placement local;
  if (is_given("matrix", node.matrix, 16)) {
    const glm::dmat4 matrix = glm::make_mat4(node.matrix.data());
    local.position = matrix[3];
    local.rotation = rotation_of(matrix);
    local.stretch = glm::mat3_cast(glm::conjugate(local.rotation)) * glm::dmat3(matrix);
  }
  if (is_given("translation", node.translation, 3)) {
    local.position = glm::make_vec3(node.translation.data());
  }
  if (const auto& q = node.rotation; is_given("rotation", q, 4)) {
    local.rotation = glm::normalize(glm::dquat(q[3], q[0], q[1], q[2]));
  }
  if (is_given("scale", node.scale, 3)) {
    local.stretch = glm::scale(glm::dmat4(1), glm::make_vec3(node.scale.data()));
  }
  return local;
}

Placement combine(const Placement& parent, const Placement& local) {
  const glm::dmat3 turn = glm::mat3_cast(local.rotation);
  // An even scale commutes with the turn. Keeping it exact lets copies of a mesh share a shape.
  const bool even = parent.stretch == glm::dmat3(parent.stretch[0][0]);
  return {.position = parent.position + parent.rotation * (parent.stretch * local.position),
          .rotation = parent.rotation * local.rotation,
          .stretch = (even ? parent.stretch : glm::transpose(turn) * parent.stretch * turn) *
                     local.stretch};
}

/// The nodes at the top of the file's default scene, or of the whole file if it has no scenes.
std::vector<int> roots_of(const tinygltf::Model& model) {
  if (!model.scenes.empty()) {
    return gltf::item_at(model.scenes, std::max(model.defaultScene, 0), "scenes").nodes;
  }
  std::vector<int> roots(model.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const tinygltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      gltf::item_at(model.nodes, child, "nodes");
      roots[child] = -1;
    }
  }
  std::erase(roots, -1);
  return roots;
}

/// Later bearers of a name become "wall_1", "wall_2" and so on, skipping names that are in use.
void make_names_unique(pb::Scene& scene, int first_of_level) {
  struct Use {
    int first_body;
    int copies = 0;
  };
  std::unordered_map<std::string, Use> uses;
  for (int i = 0; i < scene.bodies_size(); ++i) uses.try_emplace(scene.bodies(i).name(), Use{i});
  for (int i = first_of_level; i < scene.bodies_size(); ++i) {
    const std::string name = scene.bodies(i).name();
    Use& use = uses.at(name);
    if (name.empty() || use.first_body == i) continue;
    std::string& unique = *scene.mutable_bodies(i)->mutable_name();
    do {
      unique = fmt::format("{}_{}", name, ++use.copies);
    } while (!uses.try_emplace(unique, Use{i}).second);
  }
}

class LevelReader {
 public:
  LevelReader(const tinygltf::Model& model, const Prefabs& prefabs, pb::Scene& scene)
      : model_(&model), prefabs_(&prefabs), scene_(&scene) {}

  void add_all() {
    std::vector<bool> visited(model_->nodes.size());
    visit_later(roots_of(*model_), {});
    while (!pending_.empty()) {
      const Visit visit = pending_.back();
      pending_.pop_back();
      const tinygltf::Node& node = gltf::item_at(model_->nodes, visit.node, "nodes");
      const auto place = [&] { return list_item("nodes", visit.node, node.name); };
      if (visited[visit.node]) throw InputError(place(), "has more than one parent");
      visited[visit.node] = true;
      within(place, [&] {
        const Placement placement = combine(visit.parent, local_placement(node));
        add_node(node, placement);
        visit_later(node.children, placement);
      });
    }
  }

 private:
  struct Visit {
    int node;
    Placement parent;
  };

  void visit_later(const std::vector<int>& nodes, const Placement& parent) {
    for (const int node : nodes) pending_.push_back({node, parent});
    std::reverse(pending_.end() - std::ssize(nodes), pending_.end());  // It is a stack.
  }

  /// A prefab with a shape is a whole body. One without only lends the node some fields.
  [[nodiscard]] bool says_how_it_moves(const pb::Body& body) const {
    if (body.has_motion() || body.mover_case() != pb::Body::MOVER_NOT_SET) return true;
    if (body.prefab().empty()) return false;
    const Prefabs::Prefab& prefab = prefabs_->all().at(body.prefab());
    return prefab.body.has_motion() || prefab.body.has_ball() || prefab.shape;
  }

  void add_node(const tinygltf::Node& node, const Placement& placement) {
    if (node.extensions.contains("EXT_mesh_gpu_instancing")) {
      throw InputError("EXT_mesh_gpu_instancing is not supported; export a node for each instance");
    }
    const auto place = [] { return "extras"; };
    pb::Body body = within(place, [&] { return gltf::read_extras(node.extras_json_string); });
    // Some editors note here which of their own prefabs a node came from.
    if (!scene_->prefabs().contains(body.prefab())) body.clear_prefab();
    if (!says_how_it_moves(body)) body.set_motion(pb::Body::STATIC);
    const pb::Body whole = prefabs_->fill(body);
    const physics::Properties properties = within(place, [&] { return read_properties(whole); });
    if (!prefabs_->has_shape(body)) {
      const bool solid = properties.trigger || properties.motion == physics::Motion::kDynamic;
      if (node.mesh < 0 || !add_shape(node, placement.stretch, solid, body)) return;
    }
    body.set_name(node.name);
    assign(body.mutable_position(), Vec3(placement.position));
    assign(body.mutable_rotation(), Quat(placement.rotation));
    *scene_->add_bodies() = std::move(body);
  }

  bool add_shape(const tinygltf::Node& node, const glm::dmat3& stretch, bool solid,
                 pb::Body& body) {
    // Editors hide a node by scaling it to nothing.
    const glm::dvec3 none{0};
    if ((stretch[0] == none) + (stretch[1] == none) + (stretch[2] == none) > 1) return false;
    pb::Shape::Mesh mesh = gltf::read_triangles(*model_, node, stretch);
    if (mesh.indices().empty()) return false;
    triangles_ += mesh.indices_size() / 3;
    check_count("the level", triangles_, 0, limits::kTriangles, "triangles");
    if (solid) {
      body.mutable_shape()->mutable_hull()->mutable_points()->Swap(mesh.mutable_vertices());
    } else {
      *body.mutable_shape()->mutable_mesh() = std::move(mesh);
    }
    return true;
  }

  const tinygltf::Model* model_;
  const Prefabs* prefabs_;
  pb::Scene* scene_;
  std::vector<Visit> pending_;
  std::size_t triangles_ = 0;
};

}  // namespace

void add_level(const std::filesystem::path& path, const Prefabs& prefabs, pb::Scene& scene) {
  const int first = scene.bodies_size();
  const tinygltf::Model model = gltf::read_model(path);
  LevelReader(model, prefabs, scene).add_all();
  if (scene.bodies_size() == first) throw InputError("its default scene has no triangles");
  make_names_unique(scene, first);
}

}  // namespace tickwire
