#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "proto/checkpoint.pb.h"
#include "proto/command.pb.h"
#include "proto/wire/snapshot.hpp"

namespace tickwire {

class RecordingFolder;

/// Writes a run to a file, on a thread of its own. `record` never waits for the disk and never
/// throws: if the disk is full or falls far behind, it logs an error and stops recording.
class Recorder {
 public:
  /// Throws InputError if the file exists or cannot be made. `start` is for a restored room.
  Recorder(const std::filesystem::path& path, const pb::Scene& scene, int tick_rate,
           const pb::Checkpoint* start = nullptr);
  /// The same, to as many files of the folder as it takes.
  Recorder(RecordingFolder& folder, const std::string& room, const pb::Scene& scene, int tick_rate,
           const pb::Checkpoint* start = nullptr);
  /// Closes it.
  ~Recorder();

  /// Give it every command that the room was given, in order. It keeps those that had an effect.
  void record(const pb::Command& command, const pb::Result& result);
  /// Give it every tick, from the first, after the commands that led to it. A folder is spared
  /// the ticks of a room that has long been unattended.
  void record(std::shared_ptr<const Snapshot> snapshot, std::uint64_t hash, bool attended = true);

  /// For a run with no clock, which would outrun any disk. Returns once little is queued.
  void wait_for_disk();
  /// Waits until what is queued has been written. False if the recording stopped early.
  bool close();
  [[nodiscard]] bool stopped_early() const;

 private:
  class Queue;
  std::unique_ptr<Queue> queue_;
};

}  // namespace tickwire
