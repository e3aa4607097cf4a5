#include "recording/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "proto/input_error.hpp"

namespace tickwire::recording {
namespace {

int open_new(const std::filesystem::path& path) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path, ignored);
  const bool stream = is_fifo(status) || is_character_file(status);
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | (stream ? 0 : O_CREAT | O_EXCL),
                              0666);  // Less the user's umask.
  if (descriptor >= 0) return descriptor;
  throw InputError(path.string(),
                   errno == EEXIST
                       ? "already exists, and a recording never overwrites; choose another name"
                       : "cannot be written: " + std::generic_category().message(errno));
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path) : descriptor_(open_new(path)) {}

OutputFile::~OutputFile() { close(descriptor_); }

void OutputFile::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) throw std::system_error(errno, std::generic_category());
    bytes.remove_prefix(written);
  }
}

}  // namespace tickwire::recording
