#pragma once

#include <map>
#include <optional>
#include <string>

#include "proto/scene.pb.h"
#include "scene/shapes.hpp"

namespace tickwire {

/// A scene's prefabs, checked, and with their shapes built once.
class Prefabs {
 public:
  struct Prefab {
    pb::Body body;  // With its own prefab filled in, and no shape.
    std::optional<SharedShape> shape;
  };

  /// Throws InputError, as does the rest.
  explicit Prefabs(const pb::Scene& scene);

  /// The body with every field that it leaves out taken from its prefab, but for the shape.
  [[nodiscard]] pb::Body fill(const pb::Body& body) const;
  /// The body's own shape, or else its prefab's.
  [[nodiscard]] SharedShape shape_of(const pb::Body& body) const;
  [[nodiscard]] bool has_shape(const pb::Body& body) const;

  [[nodiscard]] const std::map<std::string, Prefab>& all() const { return prefabs_; }

 private:
  void add(const pb::Scene& scene, const std::string& name, int depth);
  [[nodiscard]] const Prefab& find(const std::string& name) const;

  std::map<std::string, Prefab> prefabs_;
};

}  // namespace tickwire
