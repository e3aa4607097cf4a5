#pragma once

#include <atomic>
#include <cstdint>

#include "app/serve.hpp"
#include "net/server.hpp"

namespace tickwire {

/// Gives the service its admin token, its limit on clients and its HTTP answers, and runs it.
void run_server(Server& server, Service service, const ServeOptions& options,
                const std::atomic<std::uint64_t>& script_errors = 0);

}  // namespace tickwire
