#pragma once

#include <string>

#include "tickwire/options.hpp"

namespace tickwire::cli {

struct TokenOptions {
  std::string player;
  std::string room = "default";
  std::string role = "player";
  int seconds = 3600;
  bool crowd = false;
};

/// Prints a join token, signed with the secret in the environment.
void token(const TokenOptions& options);

/// Gives a connection that has no token the one in the environment, if there is one.
void find_join_token(client::Options& connection);

/// Beside a server, as in its container, the server's secret is at hand to sign a token with.
void sign_own_token(client::Options& connection);

}  // namespace tickwire::cli
