#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "client-cli/load/plan.hpp"
#include "client-cli/load/verdict.hpp"

// `tickwire load` and `tickwire merge`. They throw as the other commands do.
namespace tickwire::cli {

/// What to make of the results. An empty path is for no file.
struct OutcomeOptions {
  Thresholds thresholds;
  bool json = false;
  std::string report;
  std::string save;
  std::string command;  // The report shows it.
};

struct LoadOptions {
  CrowdPlan crowd;
  std::string replay;  // A file for the crowd's `replayed`.
  client::Seconds warm_up{};
  client::Seconds hold{};
  bool find_capacity = false;  // Up to the crowd's size.
};

/// Thresholds were missed, but the generator may be to blame.
struct Inconclusive : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void load(const client::Options& connection, LoadOptions options, const OutcomeOptions& outcome);
void merge(const std::vector<std::string>& paths, const OutcomeOptions& outcome);

}  // namespace tickwire::cli
