#pragma once

#include <memory>
#include <string>

namespace spdlog {
class logger;
namespace details {
class thread_pool;
}
}  // namespace spdlog

namespace tickwire {

/// While it lives, spdlog's default logger writes to standard error from a thread of its own.
/// If nobody reads that, old lines are dropped: logging never waits.
class BackgroundLog {
 public:
  explicit BackgroundLog(const std::string& level);
  BackgroundLog(const BackgroundLog&) = delete;
  /// Gives the remaining lines a second to be written.
  ~BackgroundLog();

 private:
  std::shared_ptr<spdlog::logger> previous_;
  std::shared_ptr<spdlog::details::thread_pool> writer_;
};

}  // namespace tickwire
