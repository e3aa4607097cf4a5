#pragma once

#include <chrono>

namespace tickwire {

/// Until a Server takes them over, SIGTERM and SIGINT exit with 0. A container's first process
/// would otherwise ignore them.
void exit_on_signal_while_starting();

/// From now on the process exits with 0, whatever hangs, at most `drain` and 8 s after SIGTERM or
/// SIGINT. A second signal cuts the drain short.
void start_exit_deadline(std::chrono::seconds drain);

}  // namespace tickwire
