#pragma once

// Trials of a client on a link that changes, in virtual time. Tests and a benchmark share them.

#include <algorithm>
#include <chrono>

#include "tests/client/virtual_network.hpp"

namespace tickwire::test {

/// Counts what arrives in the given time.
inline double snapshots_a_second(VirtualNetwork& network, Client& client, Seconds time) {
  const std::uint64_t before = client.status().snapshots_received;
  const TimePoint start = network.now();
  network.run(time, client);
  return static_cast<double>(client.status().snapshots_received - before) /
         Seconds(network.now() - start).count();
}

/// Returns the bytes a second of the whole stream. The network's link must be wide.
inline double full_bandwidth(VirtualNetwork& network, pb::Encoding encoding = pb::PACKED) {
  constexpr Seconds kSample{10};
  Client client({.encoding = encoding}, network);
  network.run(kSample / 2, client);
  const std::uint64_t before = client.status().bytes_received;
  network.run(kSample, client);
  return static_cast<double>(client.status().bytes_received - before) / kSample.count();
}

/// Returns how long it takes until frames come for every tick, or a minute if they never do.
inline Seconds time_to_full_rate(VirtualNetwork& network, Client& client) {
  const TimePoint start = network.now();
  while (client.world().to_tick() != client.world().from_tick() + 1 &&
         network.now() - start < std::chrono::minutes(1)) {
    network.run(Seconds(0.1), client);
  }
  return network.now() - start;
}

/// Returns a player's median time from an input to the snapshot that shows it.
inline Seconds median_input_delay(VirtualNetwork& network, const cli::LinkConditions& link,
                                  Seconds time) {
  network.set_link(link);
  Client client({.role = pb::PLAYER}, network);
  client.set_input({.move = {1, 0}});
  network.run(Seconds(2), client);
  network.input_delays.clear();
  network.run(time, client);
  std::ranges::sort(network.input_delays);
  return network.input_delays.at(network.input_delays.size() / 2);
}

}  // namespace tickwire::test
