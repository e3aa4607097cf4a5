#include "client-cli/load/load.hpp"

#include <unistd.h>

#include <cstring>
#include <ctime>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

#include <fmt/core.h>

#include "client-cli/interrupt.hpp"
#include "client-cli/load/crowd.hpp"
#include "client-cli/load/report.hpp"
#include "client-cli/load/saved.hpp"
#include "client-cli/output.hpp"
#include "client-cli/waiting.hpp"
#include "proto/input_error.hpp"

namespace tickwire::cli {
namespace {

using client::Clock;
using client::Seconds;
using client::TimePoint;

constexpr Seconds kLogInterval{5};
// For the server to see the last crowd off before the next one comes.
constexpr Seconds kBetweenTrials{0.5};

/// One line that keeps changing on a terminal, and a line now and then in a log.
class Progress {
 public:
  explicit Progress(TimePoint start) : start_(start), logged_(start) {}
  ~Progress() {
    if (terminal_) std::fputs("\r\x1b[K", stderr);
  }

  void show(const Stretch& stretch, std::size_t clients, TimePoint now) {
    if (stretch.client_time.count() == 0 || (!terminal_ && now - logged_ < kLogInterval)) return;
    logged_ = now;
    fmt::print(stderr, "{}{:.0f} s: {} clients, {:.1f} snapshots a second, p99 gap {:.1f} ms{}",
               terminal_ ? "\r\x1b[K" : "", Seconds(now - start_).count(), clients,
               static_cast<double>(stretch.snapshots) / Seconds(stretch.client_time).count(),
               stretch.durations[kGap].quantile_ms(0.99), terminal_ ? "" : "\n");
  }

 private:
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  TimePoint start_;
  TimePoint logged_;
};

struct Target {
  client::Options connection;
  client::Address peer;
  double tick_rate;
};

Target find_target(const client::Options& connection, const CrowdPlan& plan) {
  client::Options scout{.address = connection.address, .timeout = connection.timeout};
  // A join token is good only for the crowd's own room and role.
  if (!connection.token.empty()) {
    scout = connection;
    scout.room = plan.room_of(0, connection.room);
    scout.role = plan.input_rate > 0 ? pb::PLAYER : pb::SPECTATOR;
  }
  const client::Status server = probe(scout);
  return {connection, server.peer.value_or(connection.address),
          static_cast<double>(server.welcome.value_or(pb::Welcome{}).tick_rate())};
}

/// Holds the crowd for the given time from when all have joined or failed to, which each does
/// within its timeout.
LoadResults measure(const Target& target, const CrowdPlan& plan, Seconds hold) {
  const std::clock_t cpu_before = std::clock();
  const TimePoint start = Clock::now();
  Tally tally({.clients = plan.clients,
               .tick_interval = Seconds(1 / target.tick_rate),
               .input_interval = Seconds(plan.input_rate > 0 ? 1 / plan.input_rate : 0),
               .expected_length = plan.ramp + hold,
               .start = start,
               .unix_start = std::chrono::floor<Microseconds>(
                   std::chrono::system_clock::now().time_since_epoch())});
  Crowd crowd(plan, target.connection, target.peer, tally);
  Progress progress(start);
  TimePoint last_join = start;
  for (std::size_t most_connected = 0; !interrupted();) {
    crowd.pump();
    const TimePoint now = Clock::now();
    if (const Stretch* ended = tally.advance(now)) progress.show(*ended, tally.connected(), now);
    if (tally.connected() > most_connected || now - start < plan.ramp) last_join = now;
    most_connected = std::max(most_connected, tally.connected());

    const bool settled = tally.settled() == plan.clients;
    if (settled && tally.connected() == 0) break;
    if (now - last_join >= hold + (settled ? Seconds{0} : target.connection.timeout)) break;
  }
  LoadResults results = tally.finish(
      Clock::now(), Seconds(static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC));
  results.address = target.connection.address.text();
  return results;
}

/// The findings are those of the largest crowd that passed, or else of the last that was tried.
Findings search(const Target& target, LoadOptions options, Thresholds thresholds) {
  if (thresholds.empty()) {
    thresholds = {target.tick_rate * 59 / 60, {{kGap, 2000 / target.tick_rate}}};
  }
  allow_sockets(options.crowd.clients);
  std::optional<Findings> kept;
  const Capacity capacity = find_capacity(options.crowd.clients, [&](std::size_t clients) {
    if (kept) std::this_thread::sleep_for(kBetweenTrials);
    options.crowd.clients = clients;
    LoadResults results = measure(target, options.crowd, options.hold);
    const Verdict verdict = judge(results, thresholds);
    if (interrupted()) return std::optional<Verdict>();
    fmt::print(stderr, "{} clients: {}{}\n", clients,
               verdict.passed() ? "passed" : verdict.misses[0],
               verdict.inconclusive ? " (the generator did not keep up)" : "");
    if (verdict.passed() || !kept || !kept->verdict.passed()) kept = {std::move(results), verdict};
    return std::optional(verdict);
  });
  if (!kept) throw std::runtime_error("interrupted before the first trial ended");
  kept->capacity = capacity;
  return std::move(*kept);
}

/// What `read` makes of the file's text. Errors name the file.
template <class Read>
auto read_file(const std::string& path, const Read& read) {
  return within([&] { return quote(path); },
                [&] {
                  const std::ifstream file(path, std::ios::binary);
                  if (!file) throw InputError(std::strerror(errno));
                  return read((std::ostringstream() << file.rdbuf()).str());
                });
}

void write_file(const std::string& path, std::string_view text, std::ios::openmode mode) {
  if (!path.empty() && !(std::ofstream(path, mode) << text << std::flush)) {
    throw InputError("cannot write " + quote(path), std::strerror(errno));
  }
}

void conclude(const Findings& findings, const OutcomeOptions& outcome) {
  if (outcome.save == "-") {
    print(save(findings.results));
  } else {
    print(outcome.json ? summary_json(findings) : summary_text(findings));
    write_file(outcome.save, save(findings.results), std::ios::trunc);
  }
  write_file(outcome.report, html_report(findings), std::ios::trunc);

  const Verdict& verdict = findings.verdict;
  if (verdict.passed()) return;
  if (!verdict.inconclusive) throw std::runtime_error(verdict.misses.back());
  throw Inconclusive(verdict.misses.back() +
                     "; the generator was at its limit, so this says nothing of the server. Give "
                     "it a core of its own, or run several and merge their results");
}

}  // namespace

void load(const client::Options& connection, LoadOptions options, const OutcomeOptions& outcome) {
  if (!options.replay.empty()) options.crowd.replayed = read_file(options.replay, read_inputs);
  const Target target = find_target(connection, options.crowd);
  // Adding nothing finds a bad path before the run, and leaves an earlier file as it is.
  write_file(outcome.report, "", std::ios::app);
  if (outcome.save != "-") write_file(outcome.save, "", std::ios::app);
  catch_interrupts();

  if (options.find_capacity) return conclude(search(target, options, outcome.thresholds), outcome);
  LoadResults results = measure(target, options.crowd, options.hold);
  Verdict verdict = judge(results, outcome.thresholds);
  conclude({std::move(results), std::move(verdict)}, outcome);
}

void merge(const std::vector<std::string>& paths, const OutcomeOptions& outcome) {
  LoadResults all;
  std::set<std::string> seen;
  for (const std::string& path : paths) {
    const LoadResults more = read_file(path, restore);
    if (!seen.insert(save(more)).second) throw InputError(quote(path), "repeats an earlier file");
    if (seen.size() == 1) {
      all = more;
    } else {
      all.merge(more);
    }
  }
  Verdict verdict = judge(all, outcome.thresholds);
  conclude({std::move(all), std::move(verdict)}, outcome);
}

}  // namespace tickwire::cli
