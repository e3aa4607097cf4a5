#include "clock/simulation_thread.hpp"

#include <pthread.h>

#include <condition_variable>
#include <mutex>
#include <utility>

namespace tickwire {
namespace {

void run(Simulation& simulation, const std::function<void()>& on_output,
         const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;  // Unlike a plain sleep, it ends at once on a stop.
  while (!stop.stop_requested()) {
    if (simulation.run_due()) on_output();
    alarm.wait_until(lock, stop, simulation.next_due(), [] { return false; });
  }
}

}  // namespace

std::jthread start_simulation_thread(Simulation& simulation, std::function<void()> on_output,
                                     std::function<void(std::exception_ptr)> on_failure) {
  return std::jthread([&simulation, on_output = std::move(on_output),
                       on_failure = std::move(on_failure)](const std::stop_token& stop) {
    pthread_setname_np(pthread_self(), "simulation");
    try {
      run(simulation, on_output, stop);
    } catch (...) {
      on_failure(std::current_exception());
    }
  });
}

}  // namespace tickwire
