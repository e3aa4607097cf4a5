#include "net/http/private_names.hpp"

#include <fstream>
#include <regex>
#include <string>

namespace tickwire {

bool has_private_name(const std::filesystem::path& file) {
  static const std::regex pattern(
      // The kind of file comes last, but for what editors and backups add.
      R"((\.(lua|luac|pem|der|key|p8|p12|pfx|jks|env|secret|token|rec|checkpoint))"
      R"(|^id_(rsa|ecdsa|ed25519)|(^|[-_.])(secrets?|token)(\.txt|\.hex)?)"
      R"(|^(secrets|credentials)\.(json|ya?ml|toml|ini)))"
      R"((\.(bak|old|orig|save|swp|tmp|txt|gz|br|[0-9]+)|[~#])*$)",
      std::regex::icase);
  return std::regex_search(file.filename().string(), pattern);
}

bool is_private_file(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return false;  // A pipe would block.
  if (has_private_name(file)) return true;
  std::string start(64, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  const std::size_t armour = start.find("-----BEGIN ");  // A byte order mark may come first.
  return armour <= 3 || start.starts_with("tickwire-recording ") ||
         start.starts_with("tickwire-checkpoint ");
}

}  // namespace tickwire
