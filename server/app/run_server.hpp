#pragma once

#include <functional>

#include "app/serve.hpp"
#include "net/server.hpp"
#include "ops/app_status.hpp"

namespace tickwire {

/// Gives the service its admin token, its limit on clients and its HTTP answers, and runs it.
void run_server(
    Server& server, Service service, const ServeOptions& options,
    const std::function<AppStatus()>& app_status = [] { return AppStatus{}; });

}  // namespace tickwire
