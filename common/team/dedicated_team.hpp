#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "common/team/team.hpp"

namespace tickwire {

/// While it lasts, threads of its own help with the parallel loops of the thread that made it.
class DedicatedTeam {
 public:
  /// The calling thread counts as one of the threads.
  explicit DedicatedTeam(int threads);
  ~DedicatedTeam() { team_.dismiss(); }

 private:
  void call_helper();
  void answer_calls(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any was_called_;
  int calls_ = 0;
  Team team_;
  std::vector<std::jthread> helpers_;
};

}  // namespace tickwire
