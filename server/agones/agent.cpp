#include "agones/agent.hpp"

#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <spdlog/spdlog.h>

namespace tickwire::agones {
namespace {

// Agones wants a heartbeat every 5 s, and passes counters on about once a second.
constexpr std::chrono::seconds kInterval{1};

}  // namespace

std::unique_ptr<Agent> Agent::from_environment() {
  const char* const variable = std::getenv("AGONES_SDK_HTTP_PORT");
  if (variable == nullptr || *variable == '\0') return nullptr;
  const std::string_view text = variable;
  std::uint16_t port = 0;
  if (std::from_chars(text.begin(), text.end(), port).ptr != text.end() || port == 0) {
    throw std::runtime_error(
        fmt::format("AGONES_SDK_HTTP_PORT holds \"{}\", which is no port", text));
  }
  return std::make_unique<Agent>(sidecar_at(port));
}

Agent::Agent(Sidecar sidecar)
    : lifecycle_(std::move(sidecar)), thread_(std::bind_front(&Agent::run, this)) {}

void Agent::report(const Report& report) {
  const std::lock_guard lock(mutex_);
  report_ = report;
  wake_.notify_one();
}

void Agent::run(const std::stop_token& stop) {
  bool served = false;  // A server that failed to start is Unhealthy, and not Shutdown.
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] { return report_.has_value(); }) && !stop.stop_requested()) {
    served = true;
    const Report report = std::exchange(report_, std::nullopt).value_or(Report{});
    lock.unlock();
    attempt([&] { lifecycle_.update(report, std::chrono::steady_clock::now()); });
    lock.lock();
    wake_.wait_for(lock, stop, kInterval, [] { return false; });
  }
  lock.unlock();
  if (served) attempt([&] { lifecycle_.shut_down(); });
}

// The sidecar may start after the server, so a failure is tried again, and logged only once.
void Agent::attempt(const std::function<void()>& calls) {
  try {
    calls();
    last_failure_.clear();
  } catch (const std::exception& error) {
    if (std::exchange(last_failure_, error.what()) == error.what()) return;
    spdlog::warn("a call to Agones failed: {}", error.what());
  }
}

}  // namespace tickwire::agones
