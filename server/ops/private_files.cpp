#include "ops/private_files.hpp"

#include <algorithm>

#include "proto/input_error.hpp"

namespace tickwire {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code reported_by_its_user;
  return fs::weakly_canonical(fs::absolute(path), reported_by_its_user);
}

}  // namespace

void require_private(const fs::path& path, const std::string& source, const fs::path& web_folder) {
  if (path.empty() || web_folder.empty()) return;
  const fs::path inside = real_path(path).lexically_relative(real_path(web_folder));
  const auto is_hidden = [](const fs::path& part) {  // So is "..".
    return part != "." && part.native().starts_with('.');
  };
  if (inside.empty() || std::ranges::any_of(inside, is_hidden)) return;
  throw InputError(source,
                   "is inside the folder of --web, where anybody could download it: move it out, "
                   "or start its name with a dot");
}

}  // namespace tickwire
