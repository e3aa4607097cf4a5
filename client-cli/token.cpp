#include "client-cli/token.hpp"

#include "client-cli/output.hpp"
#include "common/auth/join_token.hpp"
#include "common/auth/secret.hpp"
#include "common/text/input_error.hpp"

namespace tickwire::cli {
namespace {

std::string sign(const TokenOptions& options, const std::string& secret) {
  const auto now = std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now());
  return sign_join_token({options.player, options.room, options.role,
                          now + std::chrono::seconds(options.seconds), options.crowd},
                         secret);
}

}  // namespace

void token(const TokenOptions& options) {
  const std::optional<std::string> secret = join_secret_from_environment();
  if (!secret) throw InputError("set TICKWIRE_JOIN_SECRET or TICKWIRE_JOIN_SECRET_FILE");
  print(sign(options, *secret) + "\n");
}

void find_join_token(client::Options& connection) {
  if (!connection.token.empty()) return;
  connection.token = secret_from_environment("TICKWIRE_JOIN_TOKEN").value_or("");
}

void sign_own_token(client::Options& connection) {
  if (!connection.token.empty() || !connection.address.is_loopback()) return;
  const std::optional<std::string> secret = join_secret_from_environment();
  if (!secret) return;
  TokenOptions options{.player = "health", .role = "spectator", .seconds = 60};
  if (!connection.room.empty()) options.room = connection.room;
  connection.token = sign(options, *secret);
}

}  // namespace tickwire::cli
