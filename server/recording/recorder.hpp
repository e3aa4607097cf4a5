#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "proto/checkpoint.pb.h"
#include "proto/command.pb.h"
#include "proto/wire/snapshot.hpp"

namespace tickwire {

/// Writes a run to a file, on a thread of its own. `record` never waits for the disk and never
/// throws: if the disk is full or falls far behind, it logs an error and stops recording.
class Recorder {
 public:
  /// Throws InputError if the file exists or cannot be made. `start` is for a restored room.
  Recorder(const std::filesystem::path& path, const pb::Scene& scene, int tick_rate,
           const pb::Checkpoint* start = nullptr);
  /// Closes it.
  ~Recorder();

  /// Give it every command that the room was given, in order. It keeps those that had an effect.
  void record(const pb::Command& command, const pb::Result& result);
  /// Give it every tick, from the first, after the commands that led to it.
  void record(std::shared_ptr<const Snapshot> snapshot, std::uint64_t hash);

  /// For a run with no clock, which would outrun any disk. Returns once little is queued.
  void wait_for_disk();
  /// Waits until what is queued has been written. False if the recording stopped early.
  bool close();

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

}  // namespace tickwire
