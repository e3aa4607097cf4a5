#pragma once

#include <exception>
#include <functional>
#include <thread>

#include "clock/simulation.hpp"

namespace tickwire {

/// Runs a simulation, sleeping to each tick's absolute deadline, until the thread is destroyed.
/// Both callbacks run on that thread and must not block. After a failure it runs no more.
[[nodiscard]] std::jthread start_simulation_thread(
    Simulation& simulation, std::function<void()> on_output,
    std::function<void(std::exception_ptr)> on_failure);

}  // namespace tickwire
