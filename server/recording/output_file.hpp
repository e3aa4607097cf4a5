#pragma once

#include <filesystem>
#include <string_view>

namespace tickwire::recording {

/// A new file, or a pipe or a device. It never replaces what a file holds.
class OutputFile {
 public:
  /// Throws InputError.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Hands all of the bytes to the kernel, or throws std::system_error.
  void write(std::string_view bytes) const;

 private:
  int descriptor_;
};

}  // namespace tickwire::recording
