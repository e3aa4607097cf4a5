#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <string_view>

namespace tickwire::storage {

/// What the server stores holds players' names, secrets and messages, so only its user may read it.
inline constexpr mode_t kPrivate = S_IRUSR | S_IWUSR;

/// An open file. Its calls throw std::system_error.
class File {
 public:
  /// `flags` and `mode` are those of open(2).
  File(const std::filesystem::path& path, int flags, mode_t mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] bool try_lock() const;
  /// Hands all of the bytes to the kernel.
  void write(std::string_view bytes) const;
  void sync() const;

 private:
  int descriptor_;
};

/// A limit on file size or a closed pipe then fails the write, instead of ending the process.
void block_signals_on_this_thread();

}  // namespace tickwire::storage
