#include <fmt/core.h>

#include "client-cli/commands.hpp"
#include "client-cli/output.hpp"
#include "client-cli/waiting.hpp"

namespace tickwire::cli {

void health(const client::Options& connection) {
  const client::Status status = probe(connection);
  const pb::Welcome welcome = status.welcome.value_or(pb::Welcome{});
  if (!welcome.trouble().empty()) throw client::Closed(client::printable(welcome.trouble()));
  print(fmt::format("ok: tick {} at {} Hz, round trip {:.1f} ms\n", welcome.tick(),
                    welcome.tick_rate(),
                    status.round_trip.value_or(client::Seconds{}).count() * 1000));
}

}  // namespace tickwire::cli
