#include "client-cli/load/saved.hpp"

#include <algorithm>

#include "client-cli/load/saved.pb.h"
#include "common/text/input_error.hpp"
#include "proto/json/json.hpp"
#include "tickwire/session.hpp"

namespace tickwire::cli {
namespace {

constexpr std::uint32_t kVersion = 1;

void write(const Stretch& stretch, pb::SavedLoad::Stretch& saved) {
  saved.set_client_us(stretch.client_time.count());
  saved.set_snapshots(stretch.snapshots);
  saved.set_bytes(stretch.bytes);
  saved.set_inputs(stretch.inputs);
  for (const Histogram& histogram : stretch.durations) {
    pb::SavedLoad::Durations& durations = *saved.add_durations();
    durations.set_max_us(histogram.max_us());
    for (std::size_t bucket = 0; bucket < histogram.buckets().size(); ++bucket) {
      if (histogram.buckets()[bucket] == 0) continue;
      durations.add_buckets(bucket);
      durations.add_counts(histogram.buckets()[bucket]);
    }
  }
}

Histogram read(const pb::SavedLoad::Durations& saved) {
  const auto is_possible = [](std::uint32_t bucket) { return bucket < Histogram::kMostBuckets; };
  if (saved.buckets_size() != saved.counts_size() ||
      !std::ranges::all_of(saved.buckets(), is_possible)) {
    throw InputError("durations", "are damaged");
  }
  Histogram histogram;
  for (int i = 0; i < saved.buckets_size(); ++i) {
    histogram.add_to_bucket(saved.buckets(i), saved.counts(i), saved.max_us());
  }
  return histogram;
}

Stretch read(const pb::SavedLoad::Stretch& saved) {
  Stretch stretch{Microseconds(saved.client_us()), saved.snapshots(), saved.bytes(),
                  saved.inputs()};
  for (int i = 0; i < std::min<int>(saved.durations_size(), kMeasures); ++i) {
    stretch.durations[i] = read(saved.durations(i));
  }
  return stretch;
}

}  // namespace

std::string save(const LoadResults& results) {
  pb::SavedLoad saved;
  saved.set_version(kVersion);
  saved.set_address(results.address);
  saved.set_start_us(results.start.count());
  saved.set_end_us(results.end.count());
  saved.set_generators(results.generators);
  saved.set_generator_cores(results.generator_cores);
  saved.set_saturated(results.saturated);
  saved.set_clients(results.clients);
  saved.set_connected(results.connected);
  saved.set_disconnected(results.disconnected);
  saved.set_stalled(results.stalled);
  saved.set_rejoins(results.rejoins);
  saved.set_checksums(results.checksums);
  for (const auto& [reason, clients] : results.failures) {
    pb::SavedLoad::Failure& failure = *saved.add_failures();
    failure.set_reason(reason);
    failure.set_clients(clients);
  }
  saved.mutable_rates()->Assign(results.rates.begin(), results.rates.end());
  saved.set_stretch_us(results.stretch_length.count());
  for (const auto& [start, stretch] : results.timeline) {
    pb::SavedLoad::Stretch& added = *saved.add_timeline();
    added.set_start_us(start.count());
    write(stretch, added);
  }
  return to_json(saved) + "\n";
}

LoadResults restore(std::string_view json) {
  pb::SavedLoad saved;
  read_json(json, saved);
  if (saved.version() > kVersion) throw InputError("was saved by a newer Tickwire");
  if (saved.version() == 0 || saved.stretch_us() <= 0 || saved.start_us() < 0 ||
      saved.end_us() <= saved.start_us()) {
    throw InputError("is not what `tickwire load --save` writes");
  }
  LoadResults results{.address = client::printable(saved.address()),
                      .start = Microseconds(saved.start_us()),
                      .end = Microseconds(saved.end_us()),
                      .generators = saved.generators(),
                      .generator_cores = saved.generator_cores(),
                      .saturated = saved.saturated(),
                      .clients = saved.clients(),
                      .connected = saved.connected(),
                      .disconnected = saved.disconnected(),
                      .stalled = saved.stalled(),
                      .rejoins = saved.rejoins(),
                      .checksums = saved.checksums(),
                      .rates = {saved.rates().begin(), saved.rates().end()},
                      .stretch_length = Microseconds(saved.stretch_us())};
  for (const auto& failure : saved.failures()) {
    results.failures[client::printable(failure.reason())] += failure.clients();
  }
  for (const auto& stretch : saved.timeline()) {
    results.timeline[Microseconds(stretch.start_us())] = read(stretch);
  }
  return results;
}

}  // namespace tickwire::cli
