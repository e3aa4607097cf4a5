#pragma once

#include <sys/resource.h>

#include <cstddef>

namespace tickwire {

/// Raises this process's limit on open files as far as it goes, and returns the limit that holds.
inline std::size_t raise_file_limit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlimit raised{files.rlim_max, files.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : files.rlim_cur;
}

}  // namespace tickwire
