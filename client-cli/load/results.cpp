#include "client-cli/load/results.hpp"

#include <algorithm>
#include <utility>

namespace tickwire::cli {

void Stretch::add(const Stretch& other) {
  client_time += other.client_time;
  snapshots += other.snapshots;
  bytes += other.bytes;
  inputs += other.inputs;
  for (std::size_t i = 0; i < kMeasures; ++i) durations[i].add(other.durations[i]);
}

void LoadResults::merge(const LoadResults& other) {
  if (address != other.address) address = "several addresses";
  start = std::min(start, other.start);
  end = std::max(end, other.end);
  generators += other.generators;
  generator_cores = std::max(generator_cores, other.generator_cores);
  saturated = saturated || other.saturated;

  clients += other.clients;
  connected += other.connected;
  disconnected += other.disconnected;
  stalled += other.stalled;
  rejoins += other.rejoins;
  checksums += other.checksums;
  for (const auto& [reason, count] : other.failures) failures[reason] += count;
  rates.insert(rates.end(), other.rates.begin(), other.rates.end());
  std::ranges::sort(rates);

  stretch_length = std::max(stretch_length, other.stretch_length);
  const auto own = std::exchange(timeline, {});
  for (const auto* stretches : {&own, &other.timeline}) {
    for (const auto& [from, stretch] : *stretches) {
      timeline[from - from % stretch_length].add(stretch);
    }
  }
}

Stretch LoadResults::total() const {
  Stretch sum;
  for (const auto& [from, stretch] : timeline) sum.add(stretch);
  return sum;
}

}  // namespace tickwire::cli
