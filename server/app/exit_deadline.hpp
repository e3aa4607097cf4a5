#pragma once

#include <chrono>

namespace tickwire {

/// Until a Server takes them over, the stop signals exit with 0. A container's first process
/// would otherwise ignore them.
void exit_on_signal_while_starting();

/// From now on the process is gone at most `drain` and 8 s after a stop signal. If something
/// still hangs then, it exits with 1, as a checkpoint or a recording may be incomplete. A second
/// signal cuts the drain short.
void start_exit_deadline(std::chrono::seconds drain);

}  // namespace tickwire
