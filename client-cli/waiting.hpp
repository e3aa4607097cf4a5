#pragma once

#include "tickwire/client.hpp"

namespace tickwire::cli {

/// Updates the client until the condition holds. Throws Closed if the connection ends first.
template <class Condition>
void wait_until(client::Client& client, const Condition& condition) {
  while (!condition()) {
    client.wait();
    client.update();
    if (const auto& closed = client.status().closed; closed && !condition()) {
      throw client::Closed(*closed);
    }
  }
}

/// Says hello without asking for the world, and returns once the server has answered a ping.
inline client::Status probe(client::Options connection) {
  connection.encoding = pb::NO_FRAMES;
  connection.reconnect_for = {};
  client::Client client(std::move(connection));
  wait_until(client, [&] { return client.status().round_trip.has_value(); });
  return client.status();
}

}  // namespace tickwire::cli
