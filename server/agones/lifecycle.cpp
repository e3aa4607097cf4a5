#include "agones/lifecycle.hpp"

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

namespace tickwire::agones {
namespace {

using Json = nlohmann::json;

constexpr const char* kCounter = "/v1beta1/counters/rooms";

// The gateway writes 64-bit integers as strings, and may leave out a zero.
std::int64_t integer(const Json& object, const char* key) {
  return std::stoll(object.value(key, "0"));
}

}  // namespace

struct Lifecycle::GameServer {
  std::string state;
  std::string last_allocation;  // It changes with each one.
  bool counts_rooms;
  bool retired;  // The fleet has moved on to another version, or has shrunk.
};

Lifecycle::GameServer Lifecycle::read_game_server() {
  const Json self = Json::parse(sidecar_({"GET", "/gameserver", ""}));
  const auto text = [&](const char* path) { return self.value(Json::json_pointer(path), ""); };
  return {.state = text("/status/state"),
          .last_allocation = text("/object_meta/annotations/agones.dev~1last-allocated"),
          .counts_rooms = self.contains(Json::json_pointer("/status/counters/rooms")),
          .retired = text("/object_meta/labels/accepting") == "no"};
}

void Lifecycle::update(const Report& report, TimePoint now) {
  if (!report.healthy) return;
  post("/health");
  const GameServer self = read_game_server();
  if (std::exchange(last_allocation_, self.last_allocation) != self.last_allocation) {
    last_allocated_at_ = now;
  }
  const std::int64_t slots = self.counts_rooms ? correct_counter(report, self.retired, now) : 0;
  if (!report.draining) correct_state(self, report.rooms > 0 || slots > 0, now);
}

std::int64_t Lifecycle::correct_counter(const Report& report, bool retired, TimePoint now) {
  // Unlike the game server, this shows the changes that the sidecar has yet to pass on.
  const Json counter = Json::parse(sidecar_({"GET", kCounter, ""}));
  const std::int64_t count = integer(counter, "count");
  const std::int64_t capacity = integer(counter, "capacity");
  if (report.draining) {
    // When a pod is evicted, the allocator would go on sending matches to it.
    if (capacity > 0) sidecar_({"PATCH", kCounter, R"({"capacity":"0"})"});
    return 0;
  }
  const std::int64_t change =
      slots_.correction(count, capacity, static_cast<std::int64_t>(report.rooms), now);
  if (change != 0) sidecar_({"PATCH", kCounter, fmt::format(R"({{"countDiff":"{}"}})", change)});
  // The autoscaler would count a retired server's free slots, and start no server of the new
  // version.
  if (retired && capacity > count + change) {
    sidecar_({"PATCH", kCounter, fmt::format(R"({{"capacity":"{}"}})", count + change)});
  }
  return count + change;
}

void Lifecycle::correct_state(const GameServer& self, bool in_use, TimePoint now) {
  // A container that was restarted in an allocated pod must not take the allocation back.
  if (!announced_ && self.state != "Allocated") {
    post("/ready");
    spdlog::info("told Agones that the server is ready");
  } else if (self.state == "Ready" && in_use) {
    // Players came with no allocation, or one crossed our /ready. A Ready server may be deleted.
    post("/allocate");
  } else if (self.state == "Allocated" && !in_use && now - last_allocated_at_ >= kJoinTime) {
    // Agones neither updates nor scales down a server that stays allocated.
    post(self.retired ? "/shutdown" : "/ready");
  }
  announced_ = true;
}

}  // namespace tickwire::agones
