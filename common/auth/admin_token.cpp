#include "common/auth/admin_token.hpp"

#include <fstream>

#include "common/auth/secret.hpp"

namespace tickwire {

std::optional<std::string> admin_token_from_environment() {
  return secret_from_environment("TICKWIRE_ADMIN_TOKEN");
}

std::filesystem::path admin_token_path(std::uint16_t port) {
  const std::filesystem::path file = "tickwire/admin-" + std::to_string(port) + ".token";
  if (const auto state = variable("XDG_STATE_HOME")) return *state / file;
  if (const auto home = variable("HOME")) return *home / (".local/state" / file);
  return {};
}

std::optional<std::string> admin_token_from_file(std::uint16_t port) {
  std::ifstream file(admin_token_path(port));
  std::string token;
  if (file >> token) return token;
  return std::nullopt;
}

}  // namespace tickwire
