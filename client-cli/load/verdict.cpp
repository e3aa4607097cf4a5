#include "client-cli/load/verdict.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "client-cli/load/summary.hpp"

namespace tickwire::cli {
namespace {

constexpr std::size_t kFirstTrial = 50;
constexpr std::size_t kResolution = 20;

}  // namespace

Verdict judge(const LoadResults& results, const Thresholds& thresholds) {
  Verdict verdict{.thresholds = thresholds};
  if (thresholds.min_rate && results.rates.empty()) {
    verdict.misses.emplace_back("no client's rate was measured");
  } else if (thresholds.min_rate && results.rates.front() < *thresholds.min_rate) {
    verdict.misses.push_back(fmt::format("a client got {:.2f} snapshots a second, not {:g}",
                                         results.rates.front(), *thresholds.min_rate));
  }
  const Stretch total = results.total();
  for (const auto& [measure, most] : thresholds.most_p99_ms) {
    const Histogram& durations = total.durations[measure];
    if (durations.count() == 0) {
      verdict.misses.push_back(fmt::format("{} was not measured", name_of(measure).words));
    } else if (const double p99 = durations.quantile_ms(0.99); p99 > most) {
      verdict.misses.push_back(
          fmt::format("p99 {} is {:.1f} ms, over {:g}", name_of(measure).words, p99, most));
    }
  }
  verdict.inconclusive = results.saturated && !verdict.passed();

  if (const auto lost = results.clients - results.connected + results.disconnected; lost > 0) {
    const auto commonest = std::ranges::max_element(results.failures, {},
                                                    [](const auto& entry) { return entry.second; });
    const std::string why = results.failures.empty() ? "the run ended first" : commonest->first;
    verdict.misses.push_back(fmt::format("{} of {} clients did not join or did not last: {}", lost,
                                         results.clients, why));
    verdict.inconclusive = why.starts_with("the generator");
  }
  return verdict;
}

Capacity find_capacity(std::size_t ceiling,
                       const std::function<std::optional<Verdict>(std::size_t)>& trial) {
  Capacity capacity;
  std::optional<std::size_t> too_many;
  for (std::size_t clients = std::min(kFirstTrial, ceiling); clients > capacity.clients;) {
    const std::optional<Verdict> verdict = trial(clients);
    if (!verdict) break;
    if (verdict->passed()) {
      capacity.clients = clients;
    } else {
      too_many = clients;
      capacity.limit = verdict->inconclusive ? Capacity::kGenerator : Capacity::kServer;
    }
    if (too_many && (*too_many - capacity.clients) * kResolution <= capacity.clients) break;
    clients = too_many ? (capacity.clients + *too_many) / 2 : std::min(2 * clients, ceiling);
  }
  return capacity;
}

}  // namespace tickwire::cli
