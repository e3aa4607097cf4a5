#include "ops/cgroups.hpp"

#include <fstream>
#include <string>

namespace tickwire {

std::vector<std::filesystem::path> control_groups(const std::filesystem::path& root) {
  namespace fs = std::filesystem;
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    // A container may see only the topmost.
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      folders.push_back(root / "sys/fs/cgroup" / controllers / group);
      if (group.empty()) break;
    }
  }
  return folders;
}

}  // namespace tickwire
