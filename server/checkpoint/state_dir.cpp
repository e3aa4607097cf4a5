#include "checkpoint/state_dir.hpp"

#include <fcntl.h>

#include <algorithm>
#include <system_error>

#include "checkpoint/format.hpp"
#include "common/text/input_error.hpp"
#include "scene/files.hpp"

namespace tickwire {
namespace {

namespace fs = std::filesystem;
using storage::File;
using storage::kPrivate;

// With these around it, no name is a path's "..", a hidden file or a flag.
constexpr std::string_view kPrefix = "room-";
constexpr std::string_view kExtension = ".checkpoint";
constexpr std::string_view kUnfinished = "unfinished";

bool is_room_name(std::string_view name) {
  return !name.empty() &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == std::string::npos;
}

}  // namespace

StateDir::StateDir(fs::path folder) : folder_(std::move(folder)) {
  try {
    fs::create_directories(folder_);
    if (!lock_.emplace(folder_ / "lock", O_RDWR | O_CREAT | O_NOFOLLOW, kPrivate).try_lock()) {
      throw InputError(folder_.string(), "another server keeps its state here");
    }
    // This finds a folder that cannot be written now, and not at the first checkpoint.
    const File probe(folder_ / kUnfinished, O_WRONLY | O_CREAT | O_NOFOLLOW, kPrivate);
    fs::remove(folder_ / kUnfinished);
  } catch (const std::system_error& error) {
    throw InputError(folder_.string(), "cannot hold the state: " + error.code().message());
  }
}

std::vector<std::string> StateDir::rooms() const {
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(folder_)) {
    const std::string stem = file.stem();
    if (file.extension() != kExtension || !stem.starts_with(kPrefix)) continue;
    if (!is_room_name(names.emplace_back(stem.substr(kPrefix.size())))) {
      throw InputError(folder_.string(), quote(file.filename().string()) +
                                             " is not named after a room: use small letters, "
                                             R"(digits, "-", "_" and ".")");
    }
  }
  std::ranges::sort(names);
  return names;
}

fs::path StateDir::file_of(const std::string& room) const {
  if (!is_room_name(room)) throw InputError(quote(room) + " is not the name of a room");
  return folder_ / std::string(kPrefix).append(room).append(kExtension);
}

std::optional<pb::Checkpoint> StateDir::read(const std::string& room) const {
  const fs::path file = file_of(room);
  if (!fs::exists(fs::symlink_status(file))) return std::nullopt;
  try {
    return checkpoint::decode(read_file(file));
  } catch (const InputError& error) {
    throw InputError(file.string(), std::string(error.what()) +
                                        "; it has been left as it is. Move it away to start "
                                        "without it");
  }
}

std::size_t StateDir::write(const std::string& room, const pb::Checkpoint& checkpoint) const {
  const fs::path unfinished = folder_ / kUnfinished;
  try {
    const File file(unfinished, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, kPrivate);
    const std::string bytes = checkpoint::encode(checkpoint);
    file.write(bytes);
    file.sync();
    fs::rename(unfinished, file_of(room));
    return bytes.size();
  } catch (...) {
    std::error_code ignored;
    fs::remove(unfinished, ignored);  // The disk may be full.
    throw;
  }
}

void StateDir::remove(const std::string& room) const { fs::remove(file_of(room)); }

void StateDir::sync() const { File(folder_, O_RDONLY | O_DIRECTORY, kPrivate).sync(); }

}  // namespace tickwire
