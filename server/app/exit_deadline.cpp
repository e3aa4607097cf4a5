#include "app/exit_deadline.hpp"

#include <csignal>
#include <cstdlib>
#include <memory>
#include <thread>

#include <spdlog/spdlog.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>

#include "net/os/signals.hpp"

namespace tickwire {
namespace {

constexpr std::chrono::seconds kTimeToStop{8};  // Docker and Podman kill after 10.
constexpr std::chrono::milliseconds kTimeToLog{200};

/// Asio gives a signal to every set, so this one hears it even if the server's own loop is stuck.
struct Watch {
  Watch() {
    for (const int signal : stop_signals()) signals.add(signal);
  }

  void await_signal() {
    io.restart();
    signals.async_wait([](const boost::system::error_code&, int) {});
  }

  boost::asio::io_context io{1};
  boost::asio::signal_set signals{io};
};

}  // namespace

void exit_on_signal_while_starting() {
  for (const int signal : stop_signals()) {
    std::signal(signal, [](int) { std::_Exit(EXIT_SUCCESS); });
  }
}

void start_exit_deadline(std::chrono::seconds drain) {
  std::thread([watch = std::make_unique<Watch>(), log = spdlog::default_logger(), drain] {
    watch->await_signal();
    watch->io.run();
    watch->await_signal();
    watch->io.run_for(drain);
    std::this_thread::sleep_for(kTimeToStop);
    log->error("a tick or the disk still hangs after {} s: exiting without it",
               kTimeToStop.count());
    std::this_thread::sleep_for(kTimeToLog);
    std::_Exit(EXIT_FAILURE);
  }).detach();
}

}  // namespace tickwire
