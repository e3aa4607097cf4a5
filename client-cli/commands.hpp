#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "tickwire/client.hpp"

// The commands of `tickwire`. Each throws InputError for a bad argument, client::Closed when it
// has no connection, and another exception for any other failure.
namespace tickwire::cli {

struct WatchOptions {
  bool json = false;
  double fps = 60;
  std::optional<double> seconds;
  std::string caption;  // Empty for the server's address.
};

struct LoadOptions {
  std::size_t clients = 0;
  double seconds = 0;
  double input_rate = 0;
  bool json = false;
  std::string report;  // Empty for none.
};

void watch(const client::Options& connection, const WatchOptions& options);
void send(client::Options connection, const std::string& command_json);
void load(const client::Options& connection, const LoadOptions& options);
void health(const client::Options& connection);

}  // namespace tickwire::cli
