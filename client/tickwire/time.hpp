#pragma once

#include <chrono>

namespace tickwire::client {

/// The client's own clock. Nothing is shared with the server's.
using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Seconds = std::chrono::duration<double>;

}  // namespace tickwire::client
