#include "client-cli/load/summary.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "proto/json.hpp"

namespace tickwire::cli {
namespace {

// The generator has one thread. Above this share of a core, its own delays show in the results.
constexpr double kSaturated = 0.9;

struct Figures {
  explicit Figures(const LoadResults& results)
      : saturated(results.generator_cores > kSaturated),
        inputs_per_second(static_cast<double>(results.inputs) / results.seconds) {
    const std::vector<double>& rates = results.rates;
    if (rates.empty()) return;
    const auto count = static_cast<double>(rates.size());
    min_rate = rates.front();
    median_rate = rates[rates.size() / 2];
    mean_rate = std::accumulate(rates.begin(), rates.end(), 0.0) / count;
    max_rate = rates.back();
    bytes_per_second = static_cast<double>(results.bytes) / results.seconds / count;
  }

  bool saturated;
  double inputs_per_second;
  double min_rate = 0;
  double median_rate = 0;
  double mean_rate = 0;
  double max_rate = 0;
  double bytes_per_second = 0;  // For each client.
};

std::string durations_text(const Histogram& durations) {
  return fmt::format("p50 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms", durations.quantile_ms(0.5),
                     durations.quantile_ms(0.99), durations.quantile_ms(1));
}

std::string durations_json(const Histogram& durations) {
  return fmt::format(R"({{"p50":{},"p90":{},"p99":{},"p999":{},"max":{}}})",
                     durations.quantile_ms(0.5), durations.quantile_ms(0.9),
                     durations.quantile_ms(0.99), durations.quantile_ms(0.999),
                     durations.quantile_ms(1));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> summary_rows(const LoadResults& results) {
  const Figures figures(results);
  std::vector<std::pair<std::string, std::string>> rows{
      {"Server", fmt::format("{}, for {:.1f} s", results.address, results.seconds)},
      {"Clients", fmt::format("{} of {} connected, {} dropped", results.connected, results.clients,
                              results.disconnected)},
      {"Snapshots a second", fmt::format("min {:.1f}, median {:.1f}, max {:.1f}", figures.min_rate,
                                         figures.median_rate, figures.max_rate)},
      {"Gap between them", durations_text(results.gaps)},
      {"Time to join", durations_text(results.joins)},
      {"Received", fmt::format("{:.1f} kB/s a client", figures.bytes_per_second / 1000)},
      {"Inputs sent", fmt::format("{:.0f} a second", figures.inputs_per_second)},
      {"Generator CPU",
       fmt::format("{:.0f}% of a core{}", results.generator_cores * 100,
                   figures.saturated ? ": saturated, so the delays may be its own" : "")}};
  for (const auto& [reason, count] : results.failures) {
    rows.emplace_back(fmt::format("{} failed", count), reason);
  }
  return rows;
}

std::string summary_text(const LoadResults& results) {
  std::string text;
  for (const auto& [label, value] : summary_rows(results)) {
    text += fmt::format("{:<20}{}\n", label, value);
  }
  return text;
}

std::string summary_json(const LoadResults& results) {
  const Figures figures(results);
  std::string failures;
  for (const auto& [reason, count] : results.failures) {
    if (!failures.empty()) failures += ',';
    append_json(failures, reason);
    failures += fmt::format(":{}", count);
  }
  return fmt::format(
      R"({{"clients":{},"connected":{},"disconnected":{},"seconds":{:.3f},)"
      R"("snapshotsPerSecond":{{"min":{:.2f},"p50":{:.2f},"mean":{:.2f},"max":{:.2f}}},)"
      R"("gapMs":{},"joinMs":{},"bytesPerSecondPerClient":{:.0f},"inputsPerSecond":{:.0f},)"
      R"("generator":{{"cores":{:.3f},"saturated":{}}},"failures":{{{}}}}})"
      "\n",
      results.clients, results.connected, results.disconnected, results.seconds, figures.min_rate,
      figures.median_rate, figures.mean_rate, figures.max_rate, durations_json(results.gaps),
      durations_json(results.joins), figures.bytes_per_second, figures.inputs_per_second,
      results.generator_cores, figures.saturated, failures);
}

}  // namespace tickwire::cli
