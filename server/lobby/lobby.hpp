#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lobby/hosted_room.hpp"
#include "lobby/workers.hpp"
#include "stream/connection/host.hpp"

namespace tickwire {

inline constexpr const char* kDefaultRoom = "default";

struct RestoredRoom {
  std::string name;
  std::string scene;
  bool listed = true;
};

struct LobbyOptions {
  std::vector<SceneOffer> scenes;  // At least one. The first is the default room's.
  int tick_rate = 60;
  std::size_t max_rooms = 1;
  std::chrono::seconds resume_time{20};
  std::function<void(const std::string& room, const TickTiming&)> on_tick;  // It is optional.
  std::vector<RestoredRoom> restored;  // Opened at the start, besides the default room.
  /// Optional. A room has closed because it was empty: not by failing, nor with the server.
  std::function<void(const std::string& room)> on_end;
  /// Optional. Returns the hello to act on, or throws InputError to refuse it as unauthorized.
  std::function<pb::Hello(const pb::Hello&)> gate;
};

struct Census {
  std::size_t rooms = 0;
  std::size_t matches = 0;  // Rooms that clients opened, and the default room while it has players.
  std::size_t players = 0;
  std::size_t bodies = 0;
};

/// Every room of a server: it finds or opens one for each hello, and closes those that are empty
/// or broken. It has no sockets, threads or clock of its own, and must outlast its connections.
class Lobby final : public Host {
 public:
  /// Opens the default and the restored rooms before it returns, and throws whatever that throws.
  Lobby(LobbyOptions options, Workers& workers);

  std::unique_ptr<Membership> admit(Connection& connection, const pb::Hello& hello) override;
  [[nodiscard]] pb::RoomList list_rooms(bool for_admin) const override;

  /// Passes on what every room has finished, without waiting to be told.
  void publish_all();
  /// Call it a few times a second.
  void expire();
  /// From now on it lets in only players who come back, and admins who open no room.
  void drain() { draining_ = true; }

  [[nodiscard]] Census census() const;

 private:
  using TimePoint = Simulation::TimePoint;

  HostedRoom& room_for(const pb::Hello& hello);
  HostedRoom& room_to_resume(const std::string& token);
  HostedRoom& named_room(const pb::Hello& hello, const SceneOffer& scene);
  HostedRoom& quick_room(const pb::Hello& hello, const SceneOffer& scene);
  [[nodiscard]] const SceneOffer& scene_named(const std::string& name) const;
  [[nodiscard]] std::string unused_name() const;
  HostedRoom* find(std::string_view name);

  HostedRoom& add(const std::string& name, const SceneOffer& scene, bool listed);
  HostedRoom& create(const std::string& name, const SceneOffer& scene, bool listed);
  void make_space();
  [[nodiscard]] std::shared_ptr<RoomWorld> build(const HostedRoom& room) const;
  void begin_opening(HostedRoom& room);
  void open(HostedRoom& room, const std::shared_ptr<RoomWorld>& world);
  void publish(const std::string& name);
  void fail(HostedRoom& room, const std::string& why);
  void end(HostedRoom& room);
  void close(HostedRoom& room);

  LobbyOptions options_;
  Workers& workers_;
  TimePoint origin_;
  std::map<std::string, HostedRoom, std::less<>> rooms_;
  std::optional<TimePoint> reopen_default_at_;
  bool draining_ = false;
};

}  // namespace tickwire
