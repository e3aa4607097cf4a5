#include "net/log_throttle.hpp"

#include <spdlog/spdlog.h>

namespace tickwire {
namespace {

constexpr std::chrono::seconds kWindow{10};
constexpr int kLinesPerWindow = 10;

}  // namespace

void LogThrottle::warn(std::string_view text) {
  const auto now = std::chrono::steady_clock::now();
  if (now >= window_end_) {
    window_end_ = now + kWindow;
    in_window_ = 0;
  }
  if (++in_window_ > kLinesPerWindow) return;
  spdlog::warn("{}{}", text, in_window_ == kLinesPerWindow ? " (leaving out more like this)" : "");
}

}  // namespace tickwire
