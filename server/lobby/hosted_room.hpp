#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "clock/simulation.hpp"
#include "lobby/workers.hpp"
#include "stream/connection/connection.hpp"

namespace tickwire {

/// A scene that rooms can start from.
struct SceneOffer {
  std::string name;
  std::uint32_t seats = 0;
  /// Builds the world of the named room, on any thread. It may be slow, and may throw.
  std::function<std::shared_ptr<TickSource>(const std::string& room, bool listed)> open;
};

/// The parts of a room that are slow to build and to destroy.
struct RoomWorld {
  RoomWorld(std::shared_ptr<TickSource> world, int tick_rate, Simulation::TimePoint origin,
            const Workers& workers);

  std::shared_ptr<TickSource> source;
  Stream stream;
  Simulation simulation;
};

/// A room as its clients see it: who is in it, and whose each seat is. The world decides who gets
/// a seat, between two ticks; this class asks it, and passes the answer on.
class HostedRoom {
 public:
  using TimePoint = Simulation::TimePoint;

  HostedRoom(std::string name, const SceneOffer& scene, bool listed,
             std::chrono::seconds resume_time, const Workers& workers);
  HostedRoom(const HostedRoom&) = delete;

  /// Lets in those who have waited for it.
  void open(std::shared_ptr<RoomWorld> world);
  /// Closes every connection, and gives up the world, if it has one.
  std::shared_ptr<RoomWorld> close(const pb::Close& reason);

  /// As Host::admit. The room must outlast the membership, or be closed.
  std::unique_ptr<Membership> admit(Connection& connection, const pb::Hello& hello);
  /// The room that a resume token belongs to.
  static std::string_view room_of(std::string_view token);
  [[nodiscard]] bool knows(std::string_view token) const;

  void publish(const TickOutput& output);
  /// Frees the seats whose players have not come back in time.
  void expire();
  /// Until then it does not count as empty.
  void keep_until(TimePoint end) { kept_until_ = end; }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const SceneOffer& scene() const { return scene_; }
  [[nodiscard]] bool listed() const { return listed_; }
  /// Null until it is open.
  [[nodiscard]] RoomWorld* world() const { return world_.get(); }
  /// With those who have asked for a seat and have no answer yet.
  [[nodiscard]] std::size_t seats_taken() const;
  /// Since when it has been open with nobody in it and no seat kept.
  [[nodiscard]] std::optional<TimePoint> empty_since() const;
  [[nodiscard]] pb::RoomInfo info() const;

 private:
  class Member;

  struct Seat {
    Member* member = nullptr;  // Null while its player is away.
    std::string token;         // Empty if it cannot be resumed.
    TimePoint kept_until;
  };

  void enter(Member& member);
  void resume(Member& member, const std::string& token);
  void on_result(Sender sender, const pb::Result& result);
  void on_joined(Member* member, const pb::Result& result);
  void on_left(const pb::Event::Left& left);
  void welcome(Member& member);
  void depart(Member& member);

  void set_away(Sender sender, PlayerId player, bool away);
  void remove_player(PlayerId player, const std::string& reason);
  /// Returns the member that had it, if any.
  Member* free_seat(PlayerId player);
  [[nodiscard]] Member* find(Sender id) const;

  std::string name_;
  const SceneOffer& scene_;
  bool listed_;
  std::chrono::seconds resume_time_;
  const Workers& workers_;
  std::uint64_t epoch_;
  std::shared_ptr<RoomWorld> world_;

  std::map<Sender, Member*> members_;
  std::uint64_t last_member_ = 0;
  std::set<Sender> joining_;  // Also those that have gone meanwhile, whose seats must be freed.
  std::map<PlayerId, Seat> seats_;
  TimePoint last_used_;
  TimePoint kept_until_ = TimePoint::min();
  float step_seconds_ = 0;
};

}  // namespace tickwire
