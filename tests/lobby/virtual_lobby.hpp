#pragma once

#include <deque>
#include <list>
#include <map>

#include "lobby/lobby.hpp"
#include "room/room.hpp"
#include "tests/stream/virtual_server.hpp"

namespace tickwire::test {

/// A real room that the test can reach into, or break.
struct TestRoom : TickSource {
  explicit TestRoom(const pb::Scene& scene) : room(scene, 60) {}

  [[nodiscard]] std::shared_ptr<const Snapshot> first() const override { return room.snapshot(); }
  pb::Result apply(const pb::Command& command) override { return room.apply(command); }
  void feed(PlayerId player, const PlainInput& input) override { room.feed(player, input); }
  [[nodiscard]] std::map<PlayerId, pb::Ticket> tickets() const override { return room.tickets(); }
  void set_attended(bool now) override { attended = now; }
  std::shared_ptr<const Snapshot> step() override;

  /// Fails the test if it is refused.
  pb::Result command(const std::string& json);

  Room room;
  bool breaks = false;
  bool attended = false;
};

/// A lobby of real rooms in virtual time. Its scenes are "pitch", with 6 seats, "duel", with 2,
/// and "broken", from which no room can start.
class VirtualLobby : RoomRunner {
 public:
  explicit VirtualLobby(LobbyOptions options = {.max_rooms = 100});

  /// Says hello with these fields, in JSON, followed by `more`. No time passes.
  VirtualClient& knock(const std::string& fields, const std::string& more = "");
  /// The same, and waits for the answer.
  VirtualClient& join(const std::string& fields = "");
  /// As when its socket closes.
  void hang_up(const VirtualClient& client);
  void run(int ticks);
  /// Lets the time pass with nothing done, as when the process is stopped.
  void freeze(int ticks) { ticks_ += ticks; }

  TestRoom& room(const std::string& name = kDefaultRoom) { return *rooms_.at(name).lock(); }
  [[nodiscard]] bool has_world(const std::string& name) const { return !rooms_.at(name).expired(); }
  /// As "name players/seats".
  [[nodiscard]] std::vector<std::string> listing() const;

  [[nodiscard]] std::size_t background_jobs() const { return background_.size() / 2; }
  [[nodiscard]] Lobby& real() { return lobby_; }

  bool background_is_busy = false;

 private:
  [[nodiscard]] TickLoop::TimePoint now() const override;
  void offload(std::function<void()> work, std::function<void()> then) override;
  void start(std::shared_ptr<TickLoop> simulation, std::function<void()> on_output) override;
  void stop(const TickLoop& simulation) override;
  LobbyOptions with_scenes(LobbyOptions options);
  SceneOffer offer(const std::string& name, std::uint32_t seats, const std::string& avatar);

  std::int64_t ticks_ = 0;
  std::deque<std::function<void()>> background_;
  std::list<std::pair<std::shared_ptr<TickLoop>, std::function<void()>>> running_;
  std::map<std::string, std::weak_ptr<TestRoom>> rooms_;
  Lobby lobby_;
  std::list<VirtualClient> clients_;
};

pb::Welcome welcome_of(const VirtualClient& client);
pb::Close close_of(const VirtualClient& client);

}  // namespace tickwire::test
