#pragma once

#include <filesystem>
#include <string>

namespace tickwire {

/// Throws InputError if strangers could download the file or folder, which need not exist yet,
/// because it lies in the folder of --web. `source` is the flag or variable that named it.
void require_private(const std::filesystem::path& path, const std::string& source,
                     const std::filesystem::path& web_folder);

}  // namespace tickwire
