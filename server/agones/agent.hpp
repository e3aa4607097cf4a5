#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "agones/lifecycle.hpp"

namespace tickwire::agones {

/// Talks to Agones on a thread of its own, so that a slow sidecar holds up no game. It says nothing
/// without a fresh report, so the heartbeat stops if the reporting thread does.
class Agent {
 public:
  /// Null unless AGONES_SDK_HTTP_PORT is set, as Agones does. Throws if that holds no port.
  static std::unique_ptr<Agent> from_environment();

  explicit Agent(Sidecar sidecar);
  Agent(const Agent&) = delete;

  /// It never waits for the sidecar.
  void report(const Report& report);

 private:
  void run(const std::stop_token& stop);
  void attempt(const std::function<void()>& calls);

  Lifecycle lifecycle_;
  std::string last_failure_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::optional<Report> report_;
  std::jthread thread_;  // Last, so that it ends first. It tells Agones of the shutdown as it does.
};

}  // namespace tickwire::agones
