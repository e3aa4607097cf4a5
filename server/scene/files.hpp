#pragma once

#include <filesystem>
#include <string>

namespace tickwire {

/// The whole file, which may be a pipe. The InputError says why not, but leaves out the path.
std::string read_file(const std::filesystem::path& path);

}  // namespace tickwire
