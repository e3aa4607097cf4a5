#pragma once

#include <csignal>
#include <vector>

namespace tickwire {

/// The signals that stop a server. A closed terminal sends SIGHUP, which `nohup` asks to ignore.
inline std::vector<int> stop_signals() {
  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler == SIG_IGN) return {SIGTERM, SIGINT};
  return {SIGTERM, SIGINT, SIGHUP};
}

}  // namespace tickwire
