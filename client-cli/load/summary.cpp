#include "client-cli/load/summary.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

#include <fmt/core.h>

#include "proto/json/json.hpp"

namespace tickwire::cli {
namespace {

constexpr std::array<MeasureName, kMeasures> kNames{{{"gap", "gapMs"},
                                                     {"raw gap", "rawGapMs"},
                                                     {"snapshot age", "ageMs"},
                                                     {"input latency", "inputMs"},
                                                     {"time to join", "joinMs"},
                                                     {"server step", "serverStepMs"},
                                                     {"generator lag", "generatorLagMs"}}};
constexpr std::array kLimits{"server", "generator", "ceiling"};

struct Figures {
  explicit Figures(const LoadResults& results)
      : total(results.total()),
        inputs_per_second(static_cast<double>(total.inputs) / results.seconds()) {
    const std::vector<double>& rates = results.rates;
    if (rates.empty() || total.client_time.count() <= 0) return;
    min_rate = rates.front();
    median_rate = rates[rates.size() / 2];
    mean_rate =
        std::accumulate(rates.begin(), rates.end(), 0.0) / static_cast<double>(rates.size());
    max_rate = rates.back();
    bytes_per_second =
        static_cast<double>(total.bytes) / std::chrono::duration<double>(total.client_time).count();
  }

  Stretch total;
  double inputs_per_second;
  double min_rate = 0;
  double median_rate = 0;
  double mean_rate = 0;
  double max_rate = 0;
  double bytes_per_second = 0;  // For each client.
};

std::string capitalised(std::string_view words) {
  return std::string(1, static_cast<char>(std::toupper(words.front()))).append(words.substr(1));
}

std::string clients_text(const LoadResults& results) {
  std::string text = fmt::format("{} of {} connected, {} dropped", results.connected,
                                 results.clients, results.disconnected);
  if (results.stalled > 0) text += fmt::format(", {} stalled on purpose", results.stalled);
  if (results.rejoins > 0) text += fmt::format(", {} rejoins", results.rejoins);
  return text;
}

std::string thresholds_text(const Thresholds& thresholds) {
  std::string text = "no client lost";
  if (thresholds.min_rate) {
    text += fmt::format(", {:g} snapshots a second for each", *thresholds.min_rate);
  }
  for (const auto& [measure, most] : thresholds.most_p99_ms) {
    text += fmt::format(", p99 {} within {:g} ms", name_of(measure).words, most);
  }
  return text;
}

std::string capacity_text(const Capacity& capacity) {
  constexpr std::array kWords{"{} clients", "at least {} clients: the generator gave out first",
                              "at least {} clients: no more were tried"};
  return fmt::format(fmt::runtime(kWords[capacity.limit]), capacity.clients);
}

std::string durations_text(const Histogram& durations) {
  return fmt::format("p50 {:.2f} ms, p99 {:.2f} ms, max {:.2f} ms", durations.quantile_ms(0.5),
                     durations.quantile_ms(0.99), durations.quantile_ms(1));
}

std::string durations_json(const Histogram& durations) {
  return fmt::format(R"({{"p50":{},"p90":{},"p99":{},"p999":{},"max":{},"count":{}}})",
                     durations.quantile_ms(0.5), durations.quantile_ms(0.9),
                     durations.quantile_ms(0.99), durations.quantile_ms(0.999),
                     durations.quantile_ms(1), durations.count());
}

}  // namespace

MeasureName name_of(Measure measure) { return kNames[measure]; }

std::vector<std::pair<std::string, std::string>> summary_rows(const Findings& findings) {
  const LoadResults& results = findings.results;
  const Figures figures(results);
  const Verdict& verdict = findings.verdict;
  const char* failed =
      verdict.inconclusive ? "inconclusive: the generator was at its limit" : "failed";
  std::vector<std::pair<std::string, std::string>> rows{
      {"Verdict", verdict.passed() ? "passed" : failed}};
  if (findings.capacity) rows.emplace_back("Capacity", capacity_text(*findings.capacity));
  for (const std::string& miss : verdict.misses) rows.emplace_back("Missed", miss);
  rows.emplace_back("Thresholds", thresholds_text(verdict.thresholds));
  rows.emplace_back("Server", fmt::format("{}, for {:.1f} s", results.address, results.seconds()));
  rows.emplace_back("Clients", clients_text(results));
  rows.emplace_back("Snapshots a second",
                    results.rates.empty()
                        ? "not measured"
                        : fmt::format("min {:.1f}, median {:.1f}, max {:.1f}", figures.min_rate,
                                      figures.median_rate, figures.max_rate));
  for (const Measure measure : {kGap, kAge, kInput, kJoin, kServerStep, kGeneratorLag}) {
    const Histogram& durations = figures.total.durations[measure];
    if (durations.count() == 0) continue;
    rows.emplace_back(capitalised(name_of(measure).words), durations_text(durations));
  }
  rows.emplace_back(
      "Generator CPU",
      fmt::format("{:.0f}% of a core{}{}", results.generator_cores * 100,
                  results.generators > 1 ? fmt::format(", the most of {}", results.generators) : "",
                  results.saturated ? "; it did not keep up, so the delays may be its own" : ""));
  rows.emplace_back("Received",
                    fmt::format("{:.1f} kB/s a client", figures.bytes_per_second / 1000));
  rows.emplace_back("Inputs sent", fmt::format("{:.0f} a second", figures.inputs_per_second));
  if (results.checksums > 0)
    rows.emplace_back("Checksums matched", std::to_string(results.checksums));
  for (const auto& [reason, count] : results.failures) {
    rows.emplace_back(fmt::format("{} failed", count), reason);
  }
  return rows;
}

std::string summary_text(const Findings& findings) {
  std::string text;
  for (const auto& [label, value] : summary_rows(findings)) {
    text += fmt::format("{:<20}{}\n", label, value);
  }
  return text;
}

std::string summary_json(const Findings& findings) {
  const LoadResults& results = findings.results;
  const Figures figures(results);
  std::string json = fmt::format(
      R"({{"clients":{},"connected":{},"disconnected":{},"stalled":{},"rejoins":{},"seconds":{:.3f},)"
      R"("snapshotsPerSecond":{{"min":{:.2f},"p50":{:.2f},"mean":{:.2f},"max":{:.2f}}},)",
      results.clients, results.connected, results.disconnected, results.stalled, results.rejoins,
      results.seconds(), figures.min_rate, figures.median_rate, figures.mean_rate,
      figures.max_rate);
  for (std::size_t i = 0; i < kMeasures; ++i) {
    json += fmt::format(R"("{}":{},)", kNames[i].json, durations_json(figures.total.durations[i]));
  }
  json += fmt::format(R"("bytesPerSecondPerClient":{:.0f},"inputsPerSecond":{:.0f},"checksums":{},)"
                      R"("generator":{{"count":{},"cores":{:.3f},"saturated":{}}},)",
                      figures.bytes_per_second, figures.inputs_per_second, results.checksums,
                      results.generators, results.generator_cores, results.saturated);
  if (const auto& capacity = findings.capacity) {
    json += fmt::format(R"("capacity":{{"clients":{},"limit":"{}"}},)", capacity->clients,
                        kLimits[capacity->limit]);
  }
  json += R"("missed":[)";
  for (const char* comma = ""; const std::string& miss : findings.verdict.misses) {
    append_json(json += std::exchange(comma, ","), miss);
  }
  json += R"(],"failures":{)";
  for (const char* comma = ""; const auto& [reason, count] : results.failures) {
    append_json(json += std::exchange(comma, ","), reason);
    json += fmt::format(":{}", count);
  }
  return json += "}}\n";
}

}  // namespace tickwire::cli
