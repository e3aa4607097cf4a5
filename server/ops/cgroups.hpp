#pragma once

#include <filesystem>
#include <vector>

namespace tickwire {

/// The folders of this process's control groups, of version 1 or 2, and of all those above them,
/// whose limits count too. `root` stands for "/".
std::vector<std::filesystem::path> control_groups(const std::filesystem::path& root);

}  // namespace tickwire
