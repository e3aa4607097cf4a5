#include "scene/prefabs.hpp"

#include <set>
#include <vector>

#include <fmt/core.h>

#include "common/text/spelling.hpp"
#include "scene/bodies.hpp"
#include "scene/fields.hpp"
#include "scene/movers.hpp"

namespace tickwire {
namespace {

void check_prefab(const Prefabs::Prefab& prefab) {
  if (prefab.body.id() != 0 || !prefab.body.name().empty()) {
    throw InputError(prefab.body.id() != 0 ? "id" : "name", "belongs on a body, not on a prefab");
  }
  refuse_player(prefab.body);
  // A prefab may leave the shape to its bodies. Any solid lets the other fields be checked.
  read_body(prefab.body, prefab.shape ? prefab.shape->solid : physics::Shape::sphere(1));
  read_path(prefab.body);
  read_mover(prefab.body);
}

}  // namespace

Prefabs::Prefabs(const pb::Scene& scene) {
  std::set<std::string> names;  // Sorted, so that the same error always comes first.
  for (const auto& [name, body] : scene.prefabs()) names.insert(name);
  for (const std::string& name : names) add(scene, name, 0);
}

void Prefabs::add(const pb::Scene& scene, const std::string& name, int depth) {
  if (prefabs_.contains(name)) return;
  const auto place = [&] { return fmt::format("prefabs[{}]", quote(name)); };
  if (depth > limits::kPrefabDepth) {
    throw InputError(place(), fmt::format("prefab: prefabs form a circle, or a chain of over {}",
                                          limits::kPrefabDepth));
  }
  const pb::Body& body = scene.prefabs().at(name);
  const std::string& base = body.prefab();
  if (!base.empty() && scene.prefabs().contains(base)) add(scene, base, depth + 1);
  within(place, [&] {
    check_count("its name", name.size(), 1, limits::kNameBytes, "bytes");
    Prefab prefab{.body = fill(body)};
    prefab.body.clear_shape();
    if (has_shape(body)) prefab.shape = shape_of(body);
    check_prefab(prefab);
    prefabs_.emplace(name, std::move(prefab));
  });
}

pb::Body Prefabs::fill(const pb::Body& body) const {
  pb::Body filled = body.prefab().empty() ? body : find(body.prefab()).body;
  if (!body.prefab().empty()) overlay(filled, body);
  // A mover brings its own kind of motion, also in place of the prefab's.
  if (body.mover_case() != pb::Body::MOVER_NOT_SET && !body.has_motion()) filled.clear_motion();
  if (filled.has_character() && !filled.has_motion()) filled.set_motion(pb::Body::KINEMATIC);
  if (filled.has_fluid() && !filled.has_motion()) filled.set_motion(pb::Body::STATIC);
  if (filled.has_fluid() && !filled.has_trigger()) filled.set_trigger(true);
  return filled;
}

SharedShape Prefabs::shape_of(const pb::Body& body) const {
  if (!body.has_shape() && !body.prefab().empty()) {
    if (const auto& shape = find(body.prefab()).shape) return *shape;
  }
  if (!body.has_shape() && has_default_shape(body)) return SharedShape(default_shape(body));
  return SharedShape(body.shape());
}

bool Prefabs::has_shape(const pb::Body& body) const {
  return body.has_shape() || has_default_shape(body) ||
         (!body.prefab().empty() && find(body.prefab()).shape);
}

const Prefabs::Prefab& Prefabs::find(const std::string& name) const {
  if (const auto found = prefabs_.find(name); found != prefabs_.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(prefabs_.size());
  for (const auto& [known, prefab] : prefabs_) names.push_back(known);
  throw InputError("prefab",
                   fmt::format("unknown prefab {}; {}", quote(name), suggest(name, names)));
}

}  // namespace tickwire
