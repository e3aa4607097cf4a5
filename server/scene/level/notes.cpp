#include "scene/level/notes.hpp"

#include <fmt/core.h>

namespace tickwire::level {

void Notes::add(const Node& node, const std::string& problem) {
  nodes_by_problem_[problem].emplace(node.index, &node);
}

std::vector<std::string> Notes::lines() const {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> lines;
  for (const auto& [problem, nodes] : nodes_by_problem_) {
    std::string& line = lines.emplace_back();
    for (std::size_t named = 0; const auto& [index, node] : nodes) {
      if (named == kMostNamed) break;
      line.append(named++ > 0 ? ", " : "").append(node->label());
    }
    if (nodes.size() > kMostNamed) line += fmt::format(" and {} more", nodes.size() - kMostNamed);
    line.append(": ").append(problem);
  }
  return lines;
}

}  // namespace tickwire::level
