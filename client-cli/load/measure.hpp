#pragma once

#include "client-cli/load/load.hpp"

namespace tickwire::cli {

struct Target {
  client::Options connection;
  client::Address peer;
  double tick_rate;
};

/// Connects once, to learn these. Throws if the server does not let it in.
Target find_target(const client::Options& connection, const CrowdPlan& plan);

/// One run of a crowd, with progress on standard error. The warm-up and the hold count from when
/// all have joined or failed to, which each does within its timeout.
LoadResults measure(const Target& target, const LoadOptions& options);

}  // namespace tickwire::cli
