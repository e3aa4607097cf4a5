#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "net/http/site.hpp"

namespace tickwire {

/// The compressed copies of a site's files, each made once for each version. A copy in use never
/// makes way for another, or a site larger than the cache would be compressed over and over.
class GzipCache {
 public:
  using Copy = std::shared_ptr<const std::string>;
  using TimePoint = std::chrono::steady_clock::time_point;

  explicit GzipCache(std::size_t capacity) : capacity_(capacity) {}

  /// Returns true if the file's copy is yet to be made and has room. The caller then stores it.
  bool reserve(const OpenFile& file, TimePoint now);
  void store(const OpenFile& file, Copy copy);
  /// It is null while the copy is being made, and for a file that is better sent as it is.
  [[nodiscard]] Copy find(const OpenFile& file) const;

  /// Reads the file, on any thread. The result is null if that fails or the file hardly shrinks.
  static Copy compress(OpenFile& file);

 private:
  struct Entry {
    std::string version;
    std::size_t bytes = 0;  // Until the copy is stored, this is the whole file's size.
    TimePoint used;
    Copy copy;
  };

  void drop_unused(TimePoint now);

  std::size_t capacity_;
  std::size_t bytes_ = 0;
  std::map<std::string, Entry> entries_;  // The key is the file's real path.
};

}  // namespace tickwire
