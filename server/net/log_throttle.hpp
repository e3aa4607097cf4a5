#pragma once

#include <chrono>
#include <string_view>

namespace tickwire {

/// Warnings of one kind that strangers can cause, at most ten every ten seconds.
class LogThrottle {
 public:
  void warn(std::string_view text);

 private:
  std::chrono::steady_clock::time_point window_end_;
  int in_window_ = 0;
};

}  // namespace tickwire
