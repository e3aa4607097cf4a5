#include "client-cli/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace tickwire::cli {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaction(number, &action, nullptr);
}

bool interrupted() { return signalled; }

}  // namespace tickwire::cli
