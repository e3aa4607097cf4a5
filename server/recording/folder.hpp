#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace tickwire {

/// A folder of recordings within a limit on their size, for which it removes the oldest. It leaves
/// alone every file that has not the kind of name that it gives. Any thread may use it.
class RecordingFolder {
 public:
  /// Makes the folder if need be. Zero bytes means no limit.
  RecordingFolder(std::filesystem::path path, std::uint64_t max_bytes);

  [[nodiscard]] std::filesystem::path new_file(const std::string& room) const;
  /// Counts bytes that are about to be written, and makes space for them.
  void reserve(std::uint64_t bytes);
  /// From now on the file may be removed.
  void finish(const std::filesystem::path& file, std::uint64_t bytes);
  /// Whether a file whose ticks take this much should end, so that it can be removed in its turn.
  [[nodiscard]] bool should_end(std::uint64_t tick_bytes) const;

 private:
  std::filesystem::path path_;
  std::uint64_t max_bytes_;
  mutable std::mutex mutex_;
  std::uint64_t bytes_ = 0;
  std::multimap<std::filesystem::file_time_type, std::pair<std::filesystem::path, std::uint64_t>>
      finished_;
};

}  // namespace tickwire
