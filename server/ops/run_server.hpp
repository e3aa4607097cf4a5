#pragma once

#include <functional>

#include "net/server.hpp"
#include "ops/serve.hpp"

namespace tickwire {

/// Gives the service its admin token, its limit on clients and its HTTP answers, and runs it.
void run_server(
    Server& server, Service service, const ServeOptions& options,
    const std::function<void()>& after_tick = [] {});

}  // namespace tickwire
