#include "scene/gltf/nodes.hpp"

#include <algorithm>
#include <numeric>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "scene/fields.hpp"
#include "scene/gltf/accessors.hpp"

namespace tickwire::gltf {
namespace {

/// The rotation in a matrix. A mirror is taken to be along X.
glm::dquat rotation_of(glm::dmat3 matrix) {
  const double volume = glm::determinant(matrix);
  if (volume == 0) return {1, 0, 0, 0};
  for (int axis = 0; axis < 3; ++axis) matrix[axis] = glm::normalize(matrix[axis]);
  if (volume < 0) matrix[0] = -matrix[0];
  return glm::normalize(glm::quat_cast(matrix));
}

glm::dmat3 scaling(glm::dvec3 scale) { return glm::scale(glm::dmat4(1), scale); }

Placement local_placement(const Json& node) {
  if (!node["matrix"]) {
    return {.position = node["translation"].vector(),
            .rotation = node["rotation"].rotation(),
            .stretch = scaling(node["scale"].vector(glm::dvec3{1}))};
  }
  const glm::dmat4 matrix = glm::make_mat4(node["matrix"].numbers(16).data());
  const glm::dquat rotation = rotation_of(matrix);
  return {.position = matrix[3],
          .rotation = rotation,
          .stretch = glm::mat3_cast(glm::conjugate(rotation)) * glm::dmat3(matrix)};
}

std::vector<std::size_t> node_indices(const Json& references, const Json& nodes) {
  std::vector<std::size_t> indices;
  for (const Json& reference : references.items()) {
    std::ignore = nodes.at(indices.emplace_back(reference.whole()));
  }
  return indices;
}

std::vector<std::size_t> without_parents(const Json& nodes) {
  std::vector<std::size_t> roots(nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const Json& node : nodes.items()) {
    for (const std::size_t child : node_indices(node["children"], nodes)) roots[child] = SIZE_MAX;
  }
  std::erase(roots, SIZE_MAX);
  return roots;
}

}  // namespace

Placement Placement::operator*(const Placement& local) const {
  const glm::dmat3 turn = glm::mat3_cast(local.rotation);
  // An even scale commutes with the turn. Keeping it exact lets copies of a mesh share a shape.
  const bool even = stretch == glm::dmat3(stretch[0][0]);
  return {.position = position + rotation * (stretch * local.position),
          .rotation = rotation * local.rotation,
          .stretch = (even ? stretch : glm::transpose(turn) * stretch * turn) * local.stretch};
}

Placement Placement::seen_from(const Placement& frame) const {
  const glm::dquat back = glm::conjugate(frame.rotation);
  return {.position = back * (position - frame.position),
          .rotation = rotation == frame.rotation ? Placement().rotation : back * rotation,
          .stretch = stretch};
}

glm::dmat4 Placement::matrix() const {
  glm::dmat4 matrix(glm::mat3_cast(rotation) * stretch);
  matrix[3] = {position, 1};
  return matrix;
}

bool Placement::is_collapsed() const {
  const glm::dvec3 none{0};
  return (stretch[0] == none) + (stretch[1] == none) + (stretch[2] == none) > 1;
}

std::string Node::label() const {
  return list_item("nodes", index, json["name"].is_text() ? json["name"].text() : "");
}

Nodes::Nodes(const Model& model) : list_(model["nodes"]), nodes_(list_.size()) {
  const Json scenes = model["scenes"];
  const std::vector<std::size_t> roots = without_parents(list_);
  const Json scene =
      scenes.size() == 0 ? Json() : scenes.at(model["scene"].reference().value_or(0));
  in_scene_ = place_trees(scene ? node_indices(scene["nodes"], list_) : roots, true);
  place_trees(roots, false);  // Colliders and skins may name nodes that are in no scene.
}

const Node& Nodes::follow(const Json& reference) const {
  std::ignore = list_.at(reference.whole());
  return nodes_[reference.whole()];
}

std::vector<const Node*> Nodes::place_trees(const std::vector<std::size_t>& roots, bool in_scene) {
  struct Visit {
    std::size_t node;
    Node* parent;
  };
  std::vector<Visit> stack;
  const auto visit_later = [&](const std::vector<std::size_t>& indices, Node* parent) {
    std::for_each(indices.rbegin(), indices.rend(), [&](std::size_t index) {
      stack.push_back({index, parent});
    });
  };
  std::vector<const Node*> order;
  for (visit_later(roots, nullptr); !stack.empty();) {
    const Visit visit = stack.back();
    stack.pop_back();
    Node& node = nodes_[visit.node];
    if (node.json && in_scene) throw InputError(node.label(), "has more than one parent");
    if (node.json) continue;
    node = {.index = visit.node, .json = list_.at(visit.node), .parent = visit.parent};
    node.local = within([&] { return node.label(); }, [&] { return local_placement(node.json); });
    node.world = (visit.parent != nullptr ? visit.parent->world : Placement()) * node.local;
    if (visit.parent != nullptr) visit.parent->children.push_back(&node);
    visit_later(node_indices(node.json["children"], list_), &node);
    order.push_back(&node);
  }
  return order;
}

std::vector<Placement> instances_of(Model& model, const Node& node) {
  const Json attributes = node.json["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  const auto all = attributes.members();
  if (all.empty()) return {Placement()};
  const std::size_t count = model["accessors"].follow(all[0].second)["count"].whole();
  check_count("EXT_mesh_gpu_instancing", count, 0, limits::kBodies, "instances");
  model.pay_to_unpack(count * sizeof(Placement));
  std::vector<Placement> instances(count);
  const auto read = [&](const char* name, ElementType type, const auto& set) {
    if (!attributes[name]) return;
    const std::vector<double> numbers = read_accessor(model, attributes[name], type);
    if (numbers.size() != count * type.width) throw InputError(name, "has the wrong count");
    for (std::size_t i = 0; i < count; ++i) set(instances[i], &numbers[i * type.width]);
  };
  read("TRANSLATION", kVec3,
       [](Placement& instance, const double* xyz) { instance.position = glm::make_vec3(xyz); });
  read("ROTATION", kVec4, [](Placement& instance, const double* xyzw) {
    instance.rotation = glm::normalize(glm::dquat(xyzw[3], glm::make_vec3(xyzw)));
  });
  read("SCALE", kVec3, [](Placement& instance, const double* xyz) {
    instance.stretch = scaling(glm::make_vec3(xyz));
  });
  return instances;
}

}  // namespace tickwire::gltf
