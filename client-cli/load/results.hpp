#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "client-cli/load/histogram.hpp"

namespace tickwire::cli {

using Microseconds = std::chrono::microseconds;

/// The durations that a run measures. Saved results hold these numbers.
enum Measure : std::uint8_t {
  kGap,     // Between a client's snapshots, and one for each snapshot that a long gap kept away.
  kRawGap,  // Without those.
  kAge,     // From when a tick was due until a client had it, or a newer one.
  kInput,   // From when an input was due to be sent until a snapshot showed it.
  kJoin,    // From when a client was due to dial until its first snapshot.
  kServerStep,
  kGeneratorLag,
  kMeasures
};

/// What happened in some time. All of it adds up, over time and over generators.
struct Stretch {
  void add(const Stretch& other);

  Microseconds client_time{};  // Spent connected, by all the clients that read.
  std::uint64_t snapshots = 0;
  std::uint64_t bytes = 0;
  std::uint64_t inputs = 0;
  std::array<Histogram, kMeasures> durations;
};

struct LoadResults {
  /// Makes these the results of both generators, exactly as if one had run all the clients.
  void merge(const LoadResults& other);

  [[nodiscard]] Stretch total() const;
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(end - start).count();
  }

  std::string address;
  Microseconds start{};  // In Unix time, which lines up the runs of several machines.
  Microseconds end{};
  std::uint64_t generators = 1;
  double generator_cores = 0;  // Of the busiest.
  bool saturated = false;      // A generator could not keep up.

  std::uint64_t clients = 0;
  std::uint64_t connected = 0;     // Those that got a snapshot.
  std::uint64_t disconnected = 0;  // Those of them that did not last.
  std::uint64_t stalled = 0;       // Those of them that then stopped reading, on purpose.
  std::uint64_t rejoins = 0;
  std::uint64_t checksums = 0;                    // That matched.
  std::map<std::string, std::uint64_t> failures;  // Clients by why they did not join or last.
  std::vector<double> rates;  // Snapshots a second of each client that reads, rising.

  Microseconds stretch_length{};             // Half a second times a power of two.
  std::map<Microseconds, Stretch> timeline;  // By start, which is a multiple of the length.
};

}  // namespace tickwire::cli
