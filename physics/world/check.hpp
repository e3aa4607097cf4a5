#pragma once

#include <cstdio>
#include <cstdlib>

namespace tickwire::physics {

/// Asserts one of our own invariants, in every build: a world that has broken one would go on to
/// corrupt memory. Users' input is checked before it gets here.
inline void check(bool holds, [[maybe_unused]] const char* invariant) {
  if (holds) [[likely]]
    return;
#ifndef __wasm__  // The module has nowhere to print.
  std::fprintf(stderr, "physics: it must hold that %s\n", invariant);
#endif
  std::abort();
}

}  // namespace tickwire::physics
