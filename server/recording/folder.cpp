#include "recording/folder.hpp"

#include <fnmatch.h>

#include <ctime>
#include <limits>
#include <random>
#include <utility>

#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

namespace tickwire {
namespace {

namespace fs = std::filesystem;

// Release 0.1.0 promised to keep its recordings. Their names end in six digits, and so do not
// match.
constexpr const char* kOwnName =
    "[0-9]???????T??????Z-*-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f].rec";
// One file takes at most this share of the folder, so that removing it loses little.
constexpr std::uint64_t kShares = 20;
// When files in use alone fill the folder, those above this smaller share end too.
constexpr std::uint64_t kCrowdedShares = 1000;

}  // namespace

RecordingFolder::RecordingFolder(fs::path path, std::uint64_t max_bytes)
    : path_(std::move(path)),
      max_bytes_(max_bytes > 0 ? max_bytes : std::numeric_limits<std::uint64_t>::max()) {
  std::error_code reported_by_recorder;
  fs::create_directories(path_, reported_by_recorder);
  for (const fs::directory_entry& file : fs::directory_iterator(path_, reported_by_recorder)) {
    if (fnmatch(kOwnName, file.path().filename().c_str(), 0) != 0 || !file.is_regular_file()) {
      continue;
    }
    const std::uint64_t bytes = file.file_size();
    finished_.emplace(file.last_write_time(), std::pair(file.path(), bytes));
    bytes_ += bytes;
  }
}

// A room's name may be used again within a second, or by another server.
fs::path RecordingFolder::new_file(const std::string& room) const {
  return path_ / fmt::format("{:%Y%m%dT%H%M%SZ}-{}-{:08x}.rec", fmt::gmtime(std::time(nullptr)),
                             room, std::random_device()());
}

void RecordingFolder::reserve(std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  bytes_ += bytes;
  for (; bytes_ > max_bytes_ && !finished_.empty(); finished_.erase(finished_.begin())) {
    const auto& [file, size] = finished_.begin()->second;
    std::error_code moved_away;
    if (fs::remove(file, moved_away)) {
      spdlog::info("removed {} to stay within --record-megabytes", file.string());
    }
    bytes_ -= size;
  }
}

void RecordingFolder::finish(const fs::path& file, std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  finished_.emplace(fs::file_time_type::clock::now(), std::pair(file, bytes));
}

bool RecordingFolder::should_end(std::uint64_t tick_bytes) const {
  const std::lock_guard lock(mutex_);
  return tick_bytes > max_bytes_ / (bytes_ > max_bytes_ ? kCrowdedShares : kShares);
}

}  // namespace tickwire
