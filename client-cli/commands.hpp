#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client-cli/proxy/lane.hpp"
#include "tickwire/client.hpp"

// The commands of `tickwire`. Each throws InputError for a bad argument, client::Closed when it
// has no connection, and another exception for any other failure.
namespace tickwire::cli {

struct FrameOptions {
  double fps = 60;
  std::optional<double> seconds;
};

struct WatchOptions {
  bool json = false;
  std::string caption;  // Under the picture. Empty for the address.
};

struct RoomsOptions {
  bool json = false;
  bool all = false;  // Unlisted ones too, as an admin.
};

struct KickOptions {
  std::uint32_t player = 0;
  std::string reason = "an admin removed this player";
};

struct ProxyOptions {
  std::string listen = "127.0.0.1:7787";
  LinkConditions link;
  unsigned seed = 1;
  std::optional<double> seconds;
};

void watch(const client::Options& connection, const FrameOptions& frames,
           const WatchOptions& options);
void play(client::Options connection, const FrameOptions& options);
void rooms(client::Options connection, const RoomsOptions& options);
void status(client::Options connection, bool json);
void kick(client::Options connection, const KickOptions& options);
void proxy(const client::Address& target, const ProxyOptions& options);
void send(client::Options connection, const std::string& command_json);
void health(const client::Options& connection);

}  // namespace tickwire::cli
