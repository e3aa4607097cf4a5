#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "proto/checkpoint.pb.h"
#include "storage/file.hpp"

namespace tickwire {

/// A folder with a checkpoint for each room, which one process at a time may use.
/// One thread at a time may write.
class StateDir {
 public:
  /// Makes the folder if need be. Throws InputError if it cannot be written, or is in use.
  explicit StateDir(std::filesystem::path folder);

  /// Sorted. Throws InputError for a checkpoint whose name is not a room's.
  [[nodiscard]] std::vector<std::string> rooms() const;
  /// Throws InputError unless the name is one that a room can have.
  [[nodiscard]] std::filesystem::path file_of(const std::string& room) const;
  /// Nothing if the room has none. Throws an InputError that names the file.
  [[nodiscard]] std::optional<pb::Checkpoint> read(const std::string& room) const;

  /// Replaces the old one whole and returns its size, or throws and leaves it as it was.
  std::size_t write(const std::string& room, const pb::Checkpoint& checkpoint) const;
  void remove(const std::string& room) const;
  /// Until this, a power cut may bring back the checkpoints from before.
  void sync() const;

 private:
  std::filesystem::path folder_;
  std::optional<storage::File> lock_;
};

}  // namespace tickwire
