#include "lobby/lobby.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/auth/names.hpp"
#include "common/text/input_error.hpp"
#include "lobby/random_hex.hpp"
#include "stream/connection/handshake.hpp"

namespace tickwire {
namespace {

using namespace std::chrono_literals;

// Long enough for a page to create a room and load another that joins it.
constexpr auto kLinger = 10s;
// Long enough for players to find that the server is back.
constexpr auto kRestoredLinger = 10min;
// Keeps a default room that always fails from taking a whole thread.
constexpr auto kReopenAfter = 1s;
constexpr std::size_t kNameBytes = 5;  // Short enough to pass on, and too many to try.

class Refusal : public std::runtime_error {
 public:
  Refusal(pb::Close::Code why, const std::string& reason) : runtime_error(reason), code(why) {}
  pb::Close::Code code;
};

Refusal shutting_down() { return {pb::Close::SHUTTING_DOWN, "the server is shutting down"}; }

std::string normal_name(std::string name) {
  if (const auto problem = room_name_problem(name)) throw Refusal(pb::Close::BAD_MESSAGE, *problem);
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name.empty() ? kDefaultRoom : name;
}

pb::Hello through_gate(const LobbyOptions& options, const pb::Hello& hello) {
  try {
    return options.gate ? options.gate(hello) : hello;
  } catch (const InputError& error) {
    throw Refusal(pb::Close::UNAUTHORIZED, error.what());
  }
}

}  // namespace

Lobby::Lobby(LobbyOptions options, Workers& workers)
    : options_(std::move(options)), workers_(workers), origin_(workers.now()) {
  std::vector<HostedRoom*> rooms{&add(kDefaultRoom, options_.scenes.at(0), true)};
  for (const RestoredRoom& room : options_.restored) {
    rooms.push_back(&add(normal_name(room.name), scene_named(room.scene), room.listed));
    rooms.back()->keep_until(origin_ + kRestoredLinger);
  }
  // None ticks until all have been built, as one of them may throw.
  std::vector<std::shared_ptr<RoomWorld>> worlds;
  worlds.reserve(rooms.size());
  for (const HostedRoom* room : rooms) worlds.push_back(build(*room));
  for (std::size_t i = 0; i < rooms.size(); ++i) open(*rooms[i], worlds[i]);
}

std::unique_ptr<Membership> Lobby::admit(Connection& connection, const pb::Hello& hello) {
  try {
    const pb::Hello passed = through_gate(options_, hello);
    return room_for(passed).admit(connection, passed);
  } catch (const Refusal& refusal) {
    connection.close(make_close(refusal.code, refusal.what()));
    return nullptr;
  }
}

HostedRoom& Lobby::room_for(const pb::Hello& hello) {
  if (!hello.resume().empty()) return room_to_resume(hello.resume());
  if (draining_ && (hello.role() != pb::ADMIN || wants_seat(hello))) throw shutting_down();
  const SceneOffer& scene = scene_named(hello.scene());
  if (hello.mode() == pb::Hello::QUICK) return quick_room(hello, scene);
  if (hello.mode() == pb::Hello::CREATE_ONLY && hello.room().empty()) {
    return create(unused_name(), scene, !hello.unlisted());
  }
  return named_room(hello, scene);
}

HostedRoom& Lobby::room_to_resume(const std::string& token) {
  HostedRoom* const room = find(HostedRoom::room_of(token));
  if (room != nullptr && room->knows(token)) return *room;
  throw Refusal(pb::Close::CANNOT_RESUME, "the seat is no longer kept: join anew");
}

HostedRoom& Lobby::named_room(const pb::Hello& hello, const SceneOffer& scene) {
  const std::string name = normal_name(hello.room());
  HostedRoom* const room = find(name);
  if (room == nullptr) {
    if (hello.mode() != pb::Hello::JOIN_ONLY) return create(name, scene, !hello.unlisted());
    throw Refusal(pb::Close::NO_SUCH_ROOM, "there is no room " + quote(name));
  }
  if (hello.mode() == pb::Hello::CREATE_ONLY) {
    throw Refusal(pb::Close::ROOM_EXISTS, "there is already a room " + quote(name));
  }
  if (!hello.scene().empty() && &room->scene() != &scene) {
    throw Refusal(pb::Close::ROOM_EXISTS,
                  fmt::format("the room {} has the scene {}: name another room for {}", quote(name),
                              quote(room->scene().name), quote(scene.name)));
  }
  return *room;
}

HostedRoom& Lobby::quick_room(const pb::Hello& hello, const SceneOffer& scene) {
  if (!hello.room().empty()) {
    throw Refusal(pb::Close::BAD_MESSAGE, "a quick join picks the room, so it takes no name");
  }
  HostedRoom* fullest = nullptr;
  for (auto& [name, room] : rooms_) {
    if (!room.listed() || &room.scene() != &scene) continue;
    if (wants_seat(hello) && room.seats_taken() >= scene.seats) continue;
    if (fullest == nullptr || room.seats_taken() > fullest->seats_taken()) fullest = &room;
  }
  if (fullest != nullptr) return *fullest;
  if (wants_seat(hello) && scene.seats == 0) {
    throw Refusal(pb::Close::ROOM_FULL, "the scene has no seats: join as a spectator");
  }
  return create(unused_name(), scene, !hello.unlisted());
}

const SceneOffer& Lobby::scene_named(const std::string& name) const {
  std::vector<std::string> names;
  for (const SceneOffer& scene : options_.scenes) {
    if (name.empty() || scene.name == name) return scene;
    names.push_back(quote(scene.name));
  }
  throw Refusal(pb::Close::NO_SUCH_SCENE, fmt::format("there is no scene {}: the server has {}",
                                                      quote(name), fmt::join(names, ", ")));
}

std::string Lobby::unused_name() const {
  for (;;) {
    std::string name = random_hex(kNameBytes);
    if (!rooms_.contains(name)) return name;
  }
}

HostedRoom* Lobby::find(std::string_view name) {
  const auto found = rooms_.find(name);
  return found == rooms_.end() ? nullptr : &found->second;
}

HostedRoom& Lobby::add(const std::string& name, const SceneOffer& scene, bool listed) {
  return rooms_.try_emplace(name, name, scene, listed, options_.resume_time, workers_)
      .first->second;
}

HostedRoom& Lobby::create(const std::string& name, const SceneOffer& scene, bool listed) {
  if (draining_) throw shutting_down();
  if (rooms_.size() >= options_.max_rooms) make_space();
  HostedRoom& room = add(name, scene, listed);
  begin_opening(room);
  return room;
}

void Lobby::make_space() {
  HostedRoom* oldest = nullptr;
  for (auto& [name, room] : rooms_) {
    if (name == kDefaultRoom || !room.empty_since()) continue;
    if (oldest == nullptr || room.empty_since() < oldest->empty_since()) oldest = &room;
  }
  if (oldest != nullptr) return end(*oldest);
  throw Refusal(
      pb::Close::SERVER_FULL,
      fmt::format("the server can open no more rooms: its limit is {}", options_.max_rooms));
}

std::shared_ptr<RoomWorld> Lobby::build(const HostedRoom& room) const {
  return std::make_shared<RoomWorld>(room.scene().open(room.name(), room.listed()),
                                     options_.tick_rate, origin_, workers_);
}

// Nothing closes a room before it is open, so it is still there when the work is done.
void Lobby::begin_opening(HostedRoom& room) {
  struct Outcome {
    std::shared_ptr<RoomWorld> world;
    std::string failure;
  };
  const auto outcome = std::make_shared<Outcome>();
  workers_.offload(
      [this, outcome, &room] {
        try {
          outcome->world = build(room);
        } catch (const std::exception& error) {
          outcome->failure = error.what();
        }
      },
      [this, outcome, &room] {
        if (!outcome->world) return fail(room, outcome->failure);
        open(room, std::exchange(outcome->world, nullptr));
      });
}

void Lobby::open(HostedRoom& room, const std::shared_ptr<RoomWorld>& world) {
  spdlog::debug("opened the room {}", room.name());
  room.open(world);
  workers_.start({world, &world->simulation}, [this, name = room.name()] { publish(name); });
}

void Lobby::publish(const std::string& name) {
  HostedRoom* const room = find(name);
  if (room == nullptr || room->world() == nullptr) return;
  for (const TickOutput& output : room->world()->simulation.take_outputs()) {
    if (output.failure) return fail(*room, *output.failure);
    room->publish(output);
    if (options_.on_tick) options_.on_tick(name, output.timing);
  }
}

void Lobby::publish_all() {
  std::vector<std::string> names;  // Publishing may close a room.
  for (const auto& [name, room] : rooms_) names.push_back(name);
  for (const std::string& name : names) publish(name);
}

void Lobby::fail(HostedRoom& room, const std::string& why) {
  spdlog::error("the room {} failed: {}", room.name(), why);
  const bool is_default = room.name() == kDefaultRoom;
  close(room);
  if (!is_default) return;
  add(kDefaultRoom, options_.scenes[0], true);
  reopen_default_at_ = workers_.now() + kReopenAfter;
}

void Lobby::end(HostedRoom& room) {
  if (options_.on_end) options_.on_end(room.name());
  close(room);
}

// Only a room that failed has anybody left to tell. The cause may name the server's files.
void Lobby::close(HostedRoom& room) {
  spdlog::debug("closing the room {}", room.name());
  auto world =
      room.close(make_close(pb::Close::ROOM_FAILED, "the room failed: see the server's log"));
  rooms_.erase(rooms_.find(room.name()));
  if (!world) return;
  workers_.offload(
      [&workers = workers_, world = std::move(world)] { workers.stop(world->simulation); }, [] {});
}

void Lobby::expire() {
  const TimePoint now = workers_.now();
  if (reopen_default_at_ && now >= *reopen_default_at_) {
    reopen_default_at_.reset();
    begin_opening(rooms_.at(kDefaultRoom));
  }
  for (auto next = rooms_.begin(); next != rooms_.end();) {
    HostedRoom& room = (next++)->second;
    room.expire();
    const std::optional<TimePoint> since = room.empty_since();
    if (since && now - *since >= kLinger && room.name() != kDefaultRoom) end(room);
  }
}

pb::RoomList Lobby::list_rooms(bool for_admin) const {
  pb::RoomList list;
  for (const auto& [name, room] : rooms_) {
    if (!room.listed() && !for_admin) continue;
    pb::RoomInfo& info = *list.add_rooms() = room.info();
    if (!for_admin || room.world() == nullptr) continue;
    for (const auto& [id, player] : room.world()->stream.game().players()) {
      *info.add_roster() = player;
    }
  }
  for (const SceneOffer& scene : options_.scenes) list.add_scenes(scene.name);
  return list;
}

Census Lobby::census() const {
  Census census{.rooms = rooms_.size()};
  for (const auto& [name, room] : rooms_) {
    if (name != kDefaultRoom || room.seats_taken() > 0) ++census.matches;
    if (room.world() == nullptr) continue;
    census.players += room.world()->stream.game().players().size();
    census.bodies += room.world()->stream.body_count();
  }
  return census;
}

}  // namespace tickwire
