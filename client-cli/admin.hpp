#pragma once

#include "client-cli/waiting.hpp"
#include "common/auth/admin_token.hpp"

namespace tickwire::cli {

/// Gives the options the admin's role and token. Throws Closed if there is no token to be had.
inline void become_admin(client::Options& connection) {
  std::optional<std::string> token = admin_token_from_environment();
  // A local server's token must never travel to another machine.
  if (!token && connection.address.is_loopback()) {
    token = admin_token_from_file(connection.address.port);
  }
  if (!token) {
    // If no server is there, that is the news.
    probe({.address = connection.address, .timeout = connection.timeout});
    throw client::Closed("this needs the server's admin token: set TICKWIRE_ADMIN_TOKEN");
  }
  connection.role = pb::ADMIN;
  connection.token = *token;
}

}  // namespace tickwire::cli
