#pragma once

#include <filesystem>

namespace tickwire {

/// Whether the name is that of rules, a key, a secret, a recording or a checkpoint, or of an
/// editor's copy of one. No site serves such a file.
bool has_private_name(const std::filesystem::path& file);

/// The same, and also a file of any name that starts as a private key or a stored file does.
bool is_private_file(const std::filesystem::path& file);

}  // namespace tickwire
