#pragma once

#include <pthread.h>
#include <unistd.h>

#include <tuple>

namespace tickwire {

/// Names a thread that works for strangers. On a core that the game keeps busy, it then gets a
/// tenth of the time.
inline void yield_to_the_game(const char* thread_name) {
  constexpr int kNiceness = 10;
  pthread_setname_np(pthread_self(), thread_name);
  std::ignore = nice(kNiceness);  // On Linux, that is this thread alone.
}

}  // namespace tickwire
