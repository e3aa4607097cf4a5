#pragma once

#include <ctime>

namespace tickwire {

/// The processor time that this process has used, which other processes do not add to.
inline double cpu_ms() {
  timespec now{};
#ifdef __wasm__
  clock_gettime(CLOCK_MONOTONIC, &now);  // tests/exact/run-wasm.mjs answers with processor time.
#else
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
#endif
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

}  // namespace tickwire
