#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <fstream>

#include <fmt/core.h>

#include "client-cli/commands.hpp"
#include "client-cli/interrupt.hpp"
#include "client-cli/load/crowd.hpp"
#include "client-cli/load/report.hpp"
#include "client-cli/load/summary.hpp"
#include "client-cli/output.hpp"
#include "client-cli/waiting.hpp"
#include "proto/input_error.hpp"

namespace tickwire::cli {
namespace {

using client::Clock;
using client::Seconds;
using client::TimePoint;

// Long runs are sampled less often, to keep the report small.
constexpr Seconds kShortestStretch{0.5};
constexpr double kMostSamples = 2000;

void show_progress(std::string_view line) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\x1b[K{}", line);
}

/// Holds the crowd for the given time from when all have joined, or from when joining gets stuck.
void hold(Crowd& crowd, Tally& tally, const LoadOptions& options, Seconds patience) {
  const Seconds stretch = std::max(kShortestStretch, Seconds(options.seconds / kMostSamples));
  TimePoint sampled = Clock::now();
  TimePoint last_join = sampled;
  for (std::size_t most_connected = 0; !interrupted();) {
    crowd.pump();
    const TimePoint now = Clock::now();
    if (tally.connected() > most_connected) {
      most_connected = tally.connected();
      last_join = now;
    }
    if (now - sampled >= stretch) {
      sampled = now;
      const Sample& sample = tally.sample(now);
      show_progress(fmt::format(
          "{:.0f} s: {} clients, {:.1f} snapshots a second, p99 gap {:.1f} ms", sample.end_s,
          sample.connected, sample.snapshots_per_second, sample.gap_p99_ms));
    }
    const bool settled = tally.settled() == options.clients;
    if (settled && tally.connected() == 0) break;
    if (now - last_join >= Seconds(options.seconds) + (settled ? Seconds{0} : patience)) break;
  }
  show_progress("");
}

LoadResults measure(const client::Status& server, const client::Options& connection,
                    const LoadOptions& options) {
  const std::uint32_t tick_rate = server.welcome.value_or(pb::Welcome{}).tick_rate();
  const std::clock_t cpu_before = std::clock();
  Tally tally(options.clients, Seconds(1.0 / tick_rate), Clock::now());
  client::Options session = connection;
  session.role = options.input_rate > 0 ? pb::PLAYER : pb::SPECTATOR;
  Crowd crowd({.peer = server.peer.value_or(connection.address),
               .session = session,
               .size = options.clients,
               .input_rate = options.input_rate},
              tally);
  catch_interrupts();
  hold(crowd, tally, options, connection.timeout);

  LoadResults results = tally.finish(Clock::now());
  results.address = connection.address.text();
  results.generator_cores =
      static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC / results.seconds;
  return results;
}

void write_file(const std::string& path, std::string_view text, std::ios::openmode mode) {
  if (!(std::ofstream(path, mode) << text << std::flush)) {
    throw InputError("cannot write the report " + quote(path), std::strerror(errno));
  }
}

}  // namespace

void load(const client::Options& connection, const LoadOptions& options) {
  const client::Status server = probe(connection);
  // Adding nothing finds a bad path before the run, and leaves an earlier report as it is.
  if (!options.report.empty()) write_file(options.report, "", std::ios::app);

  const LoadResults results = measure(server, connection, options);
  print(options.json ? summary_json(results) : summary_text(results));
  if (!options.report.empty()) write_file(options.report, html_report(results), std::ios::trunc);

  const std::size_t missing = results.clients - results.connected + results.disconnected;
  if (missing == 0) return;
  const auto commonest = std::ranges::max_element(results.failures, {},
                                                  [](const auto& entry) { return entry.second; });
  throw std::runtime_error(fmt::format("{} of {} clients did not join or did not last{}", missing,
                                       results.clients,
                                       results.failures.empty() ? "" : ": " + commonest->first));
}

}  // namespace tickwire::cli
