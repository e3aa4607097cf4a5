#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client-cli/load/results.hpp"

namespace tickwire::cli {

struct Thresholds {
  std::optional<double> min_rate;  // Snapshots a second, for the worst client.
  std::map<Measure, double> most_p99_ms;

  [[nodiscard]] bool empty() const { return !min_rate && most_p99_ms.empty(); }
};

struct Verdict {
  std::vector<std::string> misses;  // In words. Losing a client is always one.
  bool inconclusive = false;        // They may all be the generator's own doing.
  Thresholds thresholds;            // The run was judged by these.

  [[nodiscard]] bool passed() const { return misses.empty(); }
};

Verdict judge(const LoadResults& results, const Thresholds& thresholds);

struct Capacity {
  enum Limit { kServer, kGenerator, kCeiling };

  std::size_t clients = 0;  // The most that passed.
  Limit limit = kCeiling;   // What kept it from being more.
};

/// Doubles a crowd until it fails or reaches the ceiling, and then closes in to within 5%.
/// A trial returns nothing to end the search.
Capacity find_capacity(std::size_t ceiling,
                       const std::function<std::optional<Verdict>(std::size_t clients)>& trial);

}  // namespace tickwire::cli
