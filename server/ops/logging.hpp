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
/// Lines beyond a limit on their rate are left out, and if nobody reads the log, old lines are
/// dropped: logging never waits.
class BackgroundLog {
 public:
  /// `format` is "text" or "json".
  BackgroundLog(const std::string& level, const std::string& format);
  BackgroundLog(const BackgroundLog&) = delete;
  /// Gives the remaining lines a second to be written.
  ~BackgroundLog();

 private:
  std::shared_ptr<spdlog::logger> previous_;
  std::shared_ptr<spdlog::details::thread_pool> writer_;
  // Outlives the writer: ThreadSanitizer cannot see how spdlog orders a release on that thread.
  std::shared_ptr<spdlog::logger> queue_;
};

}  // namespace tickwire
