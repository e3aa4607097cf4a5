#pragma once

#include <cerrno>
#include <cstdio>
#include <string_view>
#include <system_error>

namespace tickwire::cli {

/// Writes to standard output at once. Throws if it cannot, as on a full disk.
inline void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

}  // namespace tickwire::cli
