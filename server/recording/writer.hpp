#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "proto/recording.pb.h"
#include "proto/wire/game_state.hpp"
#include "proto/wire/snapshot.hpp"

namespace tickwire {
class RecordingFolder;
}

namespace tickwire::recording {

struct RunTick {
  std::shared_ptr<const Snapshot> snapshot;
  std::uint64_t hash = 0;
  bool attended = true;  // A client plays or watches.
};

/// Encodes a run and writes it. Its calls wait for the disk, and throw if that fails.
///
/// In a folder a run may take several files. One ends when it has its share of the folder, or when
/// the room has long been unattended, and the next begins midway once the room is attended.
class Writer {
 public:
  /// These make the first file, and throw InputError if it exists or cannot be made.
  Writer(const std::filesystem::path& path, pb::Record header);
  Writer(RecordingFolder& folder, std::string room, pb::Record header);
  ~Writer();

  void add(pb::Command command);
  void add(const RunTick& tick);
  /// Hands what has been added to the kernel.
  void flush();
  /// Marks the file as complete.
  void finish();

  /// That of the latest file.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  struct Part;

  void follow(const Snapshot& snapshot);
  void begin_midway(const RunTick& tick);
  void write_header_once();

  RecordingFolder* folder_ = nullptr;
  std::string room_;
  pb::Record header_;
  std::string path_;
  std::unique_ptr<Part> part_;  // It is null between two files.
  std::uint64_t unattended_ticks_ = 0;

  // In a folder, these keep the whole world for a file that begins midway.
  std::map<BodyId, std::shared_ptr<const pb::Body>> definitions_;
  std::map<BodyId, BodyState> states_;
  std::map<BodyId, pb::Wheels> wheels_;
  GameState game_;
};

}  // namespace tickwire::recording
