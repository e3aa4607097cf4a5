#pragma once

#include <map>
#include <string>
#include <vector>

#include "scene/gltf/nodes.hpp"

namespace tickwire::level {

using gltf::Json;
using gltf::Node;
using gltf::Placement;

/// Collects what a level asks for that the world cannot represent, with what it gets instead.
class Notes {
 public:
  void add(const Node& node, const std::string& problem);
  /// Gives a line for each problem, which names the first few nodes that have it.
  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  std::map<std::string, std::map<std::size_t, const Node*>> nodes_by_problem_;
};

}  // namespace tickwire::level
