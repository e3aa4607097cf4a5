#include "app/private_files.hpp"

#include "common/text/input_error.hpp"
#include "net/http/site.hpp"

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
  if (inside.empty() || (inside != "." && has_dotted_part(inside))) return;
  throw InputError(source,
                   "is inside the folder of --web, where anybody could download it: move it out, "
                   "or start its name with a dot");
}

}  // namespace tickwire
