#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "agones/room_slots.hpp"
#include "agones/sidecar.hpp"

namespace tickwire::agones {

/// What Agones needs to know of the server.
struct Report {
  bool healthy = false;
  bool draining = false;
  std::size_t rooms = 0;  // These are in use.
};

/// The server's side of the contract with Agones. It has no socket, thread or clock of its own.
class Lifecycle {
 public:
  using TimePoint = RoomSlots::TimePoint;

  explicit Lifecycle(Sidecar sidecar) : sidecar_(std::move(sidecar)) {}

  /// Call it about once a second while the server listens. It throws what the sidecar throws, and
  /// may then be called again.
  void update(const Report& report, TimePoint now);
  void shut_down() { post("/shutdown"); }

 private:
  struct GameServer;

  GameServer read_game_server();
  /// Returns the count that it leaves.
  std::int64_t correct_counter(const Report& report, bool retired, TimePoint now);
  void correct_state(const GameServer& self, bool in_use, TimePoint now);
  void post(const std::string& path) { sidecar_({"POST", path, "{}"}); }

  Sidecar sidecar_;
  RoomSlots slots_;
  bool announced_ = false;
  std::string last_allocation_;
  TimePoint last_allocated_at_;
};

}  // namespace tickwire::agones
