#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "client-cli/load/histogram.hpp"
#include "tickwire/time.hpp"

namespace tickwire::cli {

/// One stretch of a run.
struct Sample {
  double end_s = 0;  // Since the run began.
  double connected = 0;
  double snapshots_per_second = 0;  // For each client connected.
  double megabytes_per_second = 0;
  double gap_p50_ms = 0;
  double gap_p99_ms = 0;
  double gap_max_ms = 0;
};

struct LoadResults {
  std::string address;
  double generator_cores = 0;

  std::size_t clients = 0;
  std::size_t connected = 0;                    // Those that got a snapshot.
  std::size_t disconnected = 0;                 // Those of them that did not last.
  std::map<std::string, std::size_t> failures;  // Clients by why they did not join or last.
  double seconds = 0;
  std::uint64_t bytes = 0;
  std::uint64_t inputs = 0;
  std::vector<double> rates;  // Snapshots a second of each client connected, rising.
  Histogram gaps;
  Histogram joins;  // From dialling to the first snapshot.
  std::vector<Sample> timeline;
};

/// Turns what happens to a crowd into results. It has no sockets and no clock.
class Tally {
 public:
  Tally(std::size_t clients, client::Seconds tick_interval, client::TimePoint start);

  void dialled(std::size_t index, client::TimePoint now) { members_[index].dialled = now; }
  void snapshot(std::size_t index, client::TimePoint now);
  void failed(std::size_t index, const std::string& reason);
  void received(std::size_t bytes) { results_.bytes += bytes; }
  void sent_input() { ++results_.inputs; }

  /// Ends a stretch of the timeline.
  const Sample& sample(client::TimePoint now);
  LoadResults finish(client::TimePoint now);

  /// How many have joined or failed to, and how many are connected now.
  [[nodiscard]] std::size_t settled() const { return results_.connected + never_joined_; }
  [[nodiscard]] std::size_t connected() const { return results_.connected - results_.disconnected; }

 private:
  struct Member {
    client::TimePoint dialled;
    client::TimePoint first;
    client::TimePoint last;
    std::uint64_t snapshots = 0;
    bool failed = false;
  };

  client::Seconds tick_interval_;
  client::TimePoint start_;
  std::vector<Member> members_;
  std::size_t never_joined_ = 0;
  LoadResults results_;

  client::TimePoint stretch_start_;
  std::uint64_t bytes_before_stretch_ = 0;
  Histogram stretch_gaps_;
};

}  // namespace tickwire::cli
