#pragma once

#include <map>
#include <optional>
#include <string>

#include "physics/shape.hpp"
#include "proto/scene.pb.h"

namespace tickwire {

/// A scene's prefabs, checked, and with their shapes built once.
class Prefabs {
 public:
  struct Prefab {
    pb::Body body;  // With its own prefab filled in.
    std::optional<physics::Shape> shape;
  };

  /// Throws InputError, as does the rest.
  explicit Prefabs(const pb::Scene& scene);

  /// The body with every field that it leaves out taken from its prefab.
  [[nodiscard]] pb::Body fill(const pb::Body& body) const;
  /// The body's own shape, or else its prefab's.
  [[nodiscard]] physics::Shape shape_of(const pb::Body& body) const;

  [[nodiscard]] const std::map<std::string, Prefab>& all() const { return prefabs_; }

 private:
  void add(const pb::Scene& scene, const std::string& name, int depth);
  [[nodiscard]] const Prefab& find(const std::string& name) const;

  std::map<std::string, Prefab> prefabs_;
};

}  // namespace tickwire
