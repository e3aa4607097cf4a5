#include "client-cli/load/load.hpp"

#include <cstring>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

#include <fmt/core.h>

#include "client-cli/interrupt.hpp"
#include "client-cli/load/measure.hpp"
#include "client-cli/load/report.hpp"
#include "client-cli/load/saved.hpp"
#include "client-cli/load/sockets.hpp"
#include "client-cli/output.hpp"
#include "common/text/input_error.hpp"

namespace tickwire::cli {
namespace {

using client::Seconds;

// For the server to see the last crowd off before the next one comes.
constexpr Seconds kBetweenTrials{0.5};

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
    LoadResults results = measure(target, options);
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
  write_file(outcome.report, html_report(findings, outcome.command), std::ios::trunc);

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
  LoadResults results = measure(target, options);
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
