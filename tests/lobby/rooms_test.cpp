#include <gmock/gmock.h>

#include "room/save/image.hpp"
#include "tests/lobby/virtual_lobby.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

TEST(Rooms, AreSharedByNameAndOtherwiseApart) {
  VirtualLobby lobby;
  const VirtualClient& nameless = lobby.join();
  const VirtualClient& first = lobby.join(R"("room": "Hall", "scene": "duel")");
  const VirtualClient& second = lobby.join(R"("room": "HALL", "role": "PLAYER")");
  EXPECT_EQ(welcome_of(nameless).room(), "default");
  EXPECT_EQ(welcome_of(second).room(), "hall");
  EXPECT_EQ(welcome_of(second).scene(), "duel");
  EXPECT_EQ(welcome_of(second).epoch(), welcome_of(first).epoch());
  EXPECT_NE(welcome_of(second).epoch(), welcome_of(nameless).epoch());
  EXPECT_THAT(first.viewer.bodies, SizeIs(2));
  EXPECT_THAT(nameless.viewer.bodies, SizeIs(1));
}

TEST(Rooms, RefuseWithTheCause) {
  const std::vector<std::tuple<std::string, pb::Close::Code, std::string>> cases = {
      {R"("room": "none", "mode": "JOIN_ONLY")", pb::Close::NO_SUCH_ROOM, R"(no room "none")"},
      {R"("room": "default", "mode": "CREATE_ONLY")", pb::Close::ROOM_EXISTS, "already"},
      {R"("scene": "duel")", pb::Close::ROOM_EXISTS, R"(has the scene "pitch")"},
      {R"("room": "a", "scene": "maze")", pb::Close::NO_SUCH_SCENE, R"(has "pitch", "duel")"},
      {R"("room": "../a")", pb::Close::BAD_MESSAGE, "letters, digits"},
      {R"("room": ")" + std::string(65, 'x') + '"', pb::Close::BAD_MESSAGE, "up to 64"},
      {R"("room": "a", "mode": "QUICK")", pb::Close::BAD_MESSAGE, "takes no name"},
      {R"("room": "a", "scene": "broken", "role": "PLAYER")", pb::Close::ROOM_FAILED, "log"},
      {R"("resume": "default:00")", pb::Close::CANNOT_RESUME, "join anew"}};
  VirtualLobby lobby;
  for (const auto& [fields, code, words] : cases) {
    const pb::Close close = close_of(lobby.join(fields));
    EXPECT_EQ(close.code(), code) << fields;
    EXPECT_THAT(close.reason(), HasSubstr(words));
  }
  EXPECT_THAT(lobby.listing(), ElementsAre("default 0/6"));
}

TEST(Rooms, SeatExactlySixOfAHundredWhoComeAtOnce) {
  for (const std::string room : {"default", "new"}) {
    VirtualLobby lobby;
    std::vector<const VirtualClient*> crowd(100);
    for (auto& client : crowd) client = &lobby.knock(R"("role": "PLAYER", "room": ")" + room + '"');
    lobby.run(2);
    for (std::size_t i = 0; i < crowd.size(); ++i) {
      EXPECT_EQ(crowd[i]->viewer.welcome.has_value(), i < 6);
      EXPECT_EQ(close_of(*crowd[i]).reason(), i < 6 ? "" : "the room is full: it seats 6");
    }
    EXPECT_EQ(close_of(*crowd.back()).code(), pb::Close::ROOM_FULL);
    EXPECT_THAT(lobby.join(R"("room": ")" + room + '"').viewer.game.players(), SizeIs(6));
  }
}

TEST(Rooms, FillOneAfterAnotherByQuickJoin) {
  VirtualLobby lobby;
  lobby.join(R"("room": "private", "unlisted": true, "role": "PLAYER")");
  std::vector<const VirtualClient*> crowd(100);
  for (auto& client : crowd) client = &lobby.knock(R"("role": "PLAYER", "mode": "QUICK")");
  lobby.run(2);
  std::map<std::string, int> seated;
  for (const VirtualClient* client : crowd) ++seated[welcome_of(*client).room()];
  EXPECT_THAT(seated, SizeIs(17));
  EXPECT_EQ(seated["private"], 0);

  lobby.hang_up(*crowd[0]);
  lobby.run(1);
  EXPECT_EQ(welcome_of(lobby.join(R"("role": "PLAYER", "mode": "QUICK")")).room(), "default");
  EXPECT_EQ(welcome_of(lobby.join(R"("mode": "QUICK", "scene": "duel")")).scene(), "duel");
}

TEST(Rooms, AreListedWithTheirPeopleUnlessUnlisted) {
  VirtualLobby lobby;
  lobby.join(R"("role": "PLAYER")");
  EXPECT_THAT(welcome_of(lobby.join(R"("mode": "CREATE_ONLY", "unlisted": true)")).room(),
              SizeIs(10));
  lobby.room().command(R"({"pause": {}})");
  VirtualClient& visitor = lobby.join(R"("encoding": "NO_FRAMES")");
  visitor.send(say(R"({"listRooms": {}})") + ping(1));
  EXPECT_EQ(visitor.viewer.rooms.ShortDebugString(),
            R"(rooms { name: "default" scene: "pitch" players: 1 seats: 6 spectators: 1 tick: 6 )"
            R"(paused: true } scenes: "pitch" scenes: "duel" scenes: "broken")");
  EXPECT_TRUE(visitor.viewer.last_pong.paused());

  VirtualClient& admin = lobby.join(R"("role": "ADMIN", "token": "secret")");
  admin.send(say(R"({"listRooms": {}})"));
  EXPECT_THAT(admin.viewer.rooms.rooms(), SizeIs(2));
}

TEST(Rooms, CloseOnceEmptyButForTheDefault) {
  VirtualLobby lobby;
  const VirtualClient& watcher = lobby.join(R"("room": "hall")");
  const std::uint64_t epoch = welcome_of(watcher).epoch();
  lobby.run(30 * kSecond);
  lobby.hang_up(watcher);
  lobby.run(9 * kSecond);
  EXPECT_THAT(lobby.listing(), ElementsAre("default 0/6", "hall 0/6"));
  lobby.run(2 * kSecond);
  EXPECT_THAT(lobby.listing(), ElementsAre("default 0/6"));
  EXPECT_FALSE(lobby.has_world("hall"));
  EXPECT_NE(welcome_of(lobby.join(R"("room": "hall")")).epoch(), epoch);
}

/// It keeps every room that closes, with the scene "duel".
struct FakeStore : RoomStore {
  [[nodiscard]] std::vector<SavedRoom> left_open() const override { return open; }
  [[nodiscard]] std::optional<SavedRoom> find(const std::string& room) const override {
    if (!closed.contains(room)) return std::nullopt;
    return SavedRoom{room, "duel", false};
  }
  [[nodiscard]] bool has_space() const override { return space; }
  void close(const std::string& room) override { closed.insert(room); }
  void note_kick(const std::string&, const pb::Ticket&) override {}
  [[nodiscard]] std::vector<pb::Ticket> kicks() const override { return {}; }

  std::vector<SavedRoom> open;
  std::set<std::string> closed;
  bool space = true;
};

TEST(SavedRooms, ThatWereLeftOpenOpenAtTheStartAndCloseIfNobodyComes) {
  FakeStore store;
  store.open = {{"hall", "duel"}, {"den", "pitch", false}};
  VirtualLobby lobby({.max_rooms = 3, .store = &store});
  EXPECT_THAT(lobby.listing(), ElementsAre("default 0/6", "den 0/6", "hall 0/2"));
  lobby.run(11 * kSecond);
  EXPECT_THAT(store.closed, ElementsAre("den", "hall"));
}

TEST(SavedRooms, ExistWhileTheyAreClosed) {
  FakeStore store;
  store.closed = {"castle"};
  store.space = false;
  VirtualLobby lobby({.max_rooms = 9, .store = &store});
  for (const std::string fields : {R"("mode": "CREATE_ONLY")", R"("scene": "pitch")"}) {
    EXPECT_EQ(close_of(lobby.join(R"("room": "castle", )" + fields)).code(),
              pb::Close::ROOM_EXISTS);
  }
  EXPECT_EQ(welcome_of(lobby.join(R"("room": "Castle", "mode": "JOIN_ONLY")")).scene(), "duel");
  EXPECT_THAT(lobby.real().list_rooms(false).rooms(), SizeIs(1)) << "it was unlisted";
}

TEST(SavedRooms, ThatFillTheirFolderKeepOutOnlyStrangersNewNames) {
  FakeStore store;
  store.space = false;
  VirtualLobby lobby({.max_rooms = 9, .store = &store});
  EXPECT_THAT(close_of(lobby.join(R"("room": "new")")).reason(), HasSubstr("no space to save"));
  EXPECT_TRUE(lobby.join(R"("room": "new", "role": "ADMIN", "token": "secret")").viewer.welcome);
  const std::string quick = welcome_of(lobby.join(R"("mode": "QUICK", "scene": "duel")")).room();
  EXPECT_TRUE(lobby.room(quick).room.take_changes().counters.temporary());
  EXPECT_FALSE(lobby.room("new").room.take_changes().counters.temporary());
}

TEST(SavedRooms, AreNotOpenedAgainUntilTheirClosingIsOver) {
  FakeStore store;
  VirtualLobby lobby({.max_rooms = 9, .store = &store});
  lobby.hang_up(lobby.join(R"("room": "castle", "scene": "duel", "role": "PLAYER")"));
  lobby.background_is_busy = true;
  lobby.run(11 * kSecond);
  const VirtualClient& back = lobby.knock(R"("room": "castle", "mode": "JOIN_ONLY")");
  EXPECT_EQ(lobby.background_jobs(), 1);
  lobby.background_is_busy = false;
  lobby.run(2);
  EXPECT_EQ(welcome_of(back).scene(), "duel");
}

TEST(Rooms, ThatAreOnlyWatchedMakeWayForPlayers) {
  VirtualLobby lobby({.max_rooms = 4});
  lobby.join(R"("room": "busy")");
  lobby.join(R"("room": "busy")");
  const VirtualClient& loner = lobby.join(R"("room": "quiet")");
  lobby.join(R"("room": "run", "role": "ADMIN", "token": "secret")");
  lobby.room("quiet").command(R"({"join": {"name": "bot"}})");
  EXPECT_EQ(close_of(lobby.join(R"("room": "more")")).code(), pb::Close::SERVER_FULL);
  lobby.join(R"("room": "a", "role": "PLAYER")");
  EXPECT_THAT(close_of(loner).reason(), HasSubstr("made way"));
  lobby.join(R"("room": "b", "role": "PLAYER")");
  EXPECT_EQ(close_of(lobby.join(R"("room": "c", "role": "PLAYER")")).code(),
            pb::Close::SERVER_FULL);
  EXPECT_THAT(lobby.listing(), ElementsAre("a 1/6", "b 1/6", "default 0/6", "run 0/6"));
}

TEST(AFullServer, LetsInAdminsHealthChecksAndPlayersWhoComeBack) {
  VirtualLobby lobby({.max_rooms = 9, .max_clients = 2});
  lobby.join();
  const VirtualClient& player = lobby.join(R"("role": "PLAYER", "resumable": true, "room": "a")");
  const std::string token = welcome_of(player).resume();
  lobby.hang_up(player);
  EXPECT_EQ(close_of(lobby.join()).reason(), "the server is full: it takes 2 clients");

  std::vector<const VirtualClient*> posers(100);
  for (auto& client : posers) client = &lobby.join(R"("encoding": "NO_FRAMES")");
  EXPECT_TRUE(
      std::ranges::all_of(posers, [](auto* client) { return client->viewer.welcome.has_value(); }));
  EXPECT_EQ(std::ranges::count_if(posers, [](auto* client) { return !client->viewer.close; }),
            kOperatorPlaces / 2);
  EXPECT_TRUE(lobby.join(R"("role": "ADMIN", "token": "secret")").viewer.welcome);
  EXPECT_EQ(welcome_of(lobby.join(R"("resume": ")" + token + '"')).player(), 1);
}

TEST(Rooms, AreAttendedByWatchersButNotByHealthChecksOrBots) {
  VirtualLobby lobby;
  lobby.room().command(R"({"join": {}})");
  lobby.join(R"("encoding": "NO_FRAMES")");
  lobby.run(kSecond);
  EXPECT_FALSE(lobby.room().attended);
  const VirtualClient& watcher = lobby.join();
  lobby.run(kSecond);
  EXPECT_TRUE(lobby.room().attended);
  lobby.hang_up(watcher);
  lobby.run(kSecond);
  EXPECT_FALSE(lobby.room().attended);
}

TEST(Rooms, AreBoundedAndAnEmptyOneMakesWay) {
  VirtualLobby lobby({.max_rooms = 2});
  const VirtualClient& first = lobby.join(R"("room": "a")");
  EXPECT_EQ(close_of(lobby.join(R"("room": "b")")).code(), pb::Close::SERVER_FULL);
  lobby.hang_up(first);
  lobby.join(R"("room": "b")");
  EXPECT_THAT(lobby.listing(), ElementsAre("b 0/6", "default 0/6"));
}

TEST(Rooms, OpenInTheBackgroundWhileOthersGoOn) {
  VirtualLobby lobby;
  lobby.background_is_busy = true;
  const VirtualClient& patient =
      lobby.knock(R"("room": "large", "role": "PLAYER")", input() + ping(7));
  lobby.hang_up(lobby.knock(R"("room": "large", "role": "PLAYER")"));
  const VirtualClient& other = lobby.join();
  lobby.run(20 * kSecond);
  EXPECT_GT(other.viewer.frames, 20 * kSecond);
  EXPECT_FALSE(patient.viewer.welcome);

  lobby.background_is_busy = false;
  lobby.run(2);
  EXPECT_THAT(patient.viewer.pongs, ElementsAre(7));
  EXPECT_THAT(lobby.listing(), ElementsAre("default 0/6", "large 1/6"));
}

TEST(Rooms, FailAloneAndTheDefaultStartsAfresh) {
  VirtualLobby lobby;
  const VirtualClient& victim = lobby.join(R"("role": "PLAYER", "resumable": true)");
  const VirtualClient& bystander = lobby.join(R"("room": "hall")");
  lobby.room().breaks = true;
  lobby.run(1);
  EXPECT_EQ(close_of(victim).code(), pb::Close::ROOM_FAILED);
  EXPECT_THAT(close_of(victim).reason(), Not(HasSubstr("broke")));

  const VirtualClient& next = lobby.knock(R"("role": "PLAYER")");
  lobby.run(2 * kSecond);
  EXPECT_NE(welcome_of(next).epoch(), welcome_of(victim).epoch());
  EXPECT_THAT(next.viewer.game.players(), SizeIs(1));
  EXPECT_EQ(lobby.real().census().failures, 1);
  EXPECT_EQ(bystander.viewer.tick, 2 * kSecond + 3);
}

}  // namespace
}  // namespace tickwire::test
