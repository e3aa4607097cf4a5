#pragma once

namespace tickwire::cli {

/// From now on SIGINT, SIGTERM and SIGHUP only set `interrupted`, so that a command can tidy up.
/// The same signal a second time ends the process.
void catch_interrupts();
[[nodiscard]] bool interrupted();

}  // namespace tickwire::cli
