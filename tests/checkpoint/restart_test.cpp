#include <csignal>

#include <gmock/gmock.h>

#include "checkpoint/format.hpp"
#include "common/auth/join_token.hpp"
#include "tests/net/socket_client.hpp"
#include "tests/support/test_server.hpp"

namespace tickwire::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kScene = R"({"script": "rules.lua", "gravity": [0, 0, 0], "bodies": [
  {"name": "runner", "shape": {"sphere": {"radius": 1}}, "velocity": [1, 0, 0]}]})";

constexpr const char* kRules = R"(
  function on_start() world.spawn{name = "once", shape = {sphere = {radius = 1}}, position = {0, 9, 0}} end
  function on_join(player) world.setState{player = player, values = {coins = 3}} end
  function on_tick(tick) world.setState{values = {tick = tick}} end
  function on_message(player) world.setState{player = player, values = {coins = 8}} end
  function on_leave(player)
    if player.name ~= "" then world.setState{values = {[player.name] = player.state.coins}} end
  end
  function on_restore() end)";

SocketClient join(const TestServer& server, const std::string& fields = "") {
  SocketClient client(server.port(), say(R"({"hello": {)" + fields + "}}"));
  client.read_until([&] { return client.frames > 3; });
  return client;
}

struct Restart : testing::Test {
  Restart() { folder.write("rules.lua", kRules); }

  TestServer serve(Arguments arguments = {}) {
    arguments.insert(arguments.begin(), {"--scene", scene, "--state-dir", state});
    return TestServer({.arguments = arguments});
  }

  std::string refusal() {
    const Outcome outcome = run({program("tickwire-server"), "--scene", scene, "--state-dir", state,
                                 "--port", "0", "--http-port", "0"},
                                {{"TICKWIRE_ADMIN_TOKEN", "test-token"}});
    EXPECT_EQ(outcome.exit_code, 1);
    return outcome.err;
  }

  static Outcome cli(const TestServer& server, Arguments words) {
    words.insert(words.begin() + 1, server.address());
    words.insert(words.begin(), program("tickwire"));
    return run(words, server.environment());
  }

  /// With --max-rooms 2, a player's new room closes the one that is open, without the usual wait.
  static void crowd_out(const TestServer& server, const std::string& room = "other") {
    ASSERT_TRUE(eventually([&] {
      SocketClient player(server.port(),
                          say(R"({"hello": {"role": "player", "room": ")" + room + R"("}})"));
      player.read_until([&] { return player.welcome || player.close; });
      return player.welcome.has_value();
    }));
  }

  Tick saved_tick() { return fs::exists(file) ? checkpoint::decode(read_text(file)).tick() : 0; }

  TempDir folder;
  std::string scene = folder.write("game.json", kScene);
  fs::path state = folder.path() / "state";
  fs::path file = state / "room-default.checkpoint";
};

TEST_F(Restart, RoomsComeBackAfterSigtermUnderANewEpoch) {
  TestServer first = serve();
  SocketClient before =
      join(first, R"("room": "den", "unlisted": true, "role": "player", "name": "ada")");
  first.process().signal(SIGTERM);
  before.read_to_close();
  EXPECT_EQ(first.process().wait().exit_code, 0);

  TestServer second = serve();
  const SocketClient after = join(second, R"("room": "den", "mode": "join_only")");
  EXPECT_GT(after.tick, before.tick);
  EXPECT_NE(after.welcome->epoch(), before.welcome->epoch());
  EXPECT_EQ(after.names, before.names);
  EXPECT_TRUE(after.game.players().empty());
  EXPECT_EQ(after.game.values().at("ada").number_value(), 3) << "on_leave did not run";
  EXPECT_THAT(second.stop().err, testing::Not(HasSubstr("once"))) << "on_start ran again";
  EXPECT_TRUE(checkpoint::decode(read_text(state / "room-den.checkpoint")).unlisted());
}

TEST_F(Restart, AKillAtAnyMomentLeavesAWholeCheckpoint) {
  Tick last = 0;
  for (int round = 0; round < 5; ++round) {
    TestServer server = serve({"--checkpoint-seconds", "0"});
    ASSERT_TRUE(eventually([&] { return saved_tick() > last + round; }));
    server.process().signal(SIGKILL);
    server.process().wait();
    const pb::Checkpoint saved = checkpoint::decode(read_text(file));
    last = saved.tick();
    EXPECT_EQ(saved.state().fields().at("tick").number_value(), last);
    EXPECT_NEAR(saved.bodies(0).body().position(0), last / 60.0, 1e-3);
    EXPECT_EQ(saved.bodies_size(), 2);
  }
}

TEST_F(Restart, ADamagedCheckpointStopsTheStartAndIsLeftAlone) {
  fs::create_directory(state);
  const std::string damaged = "tickwire-checkpoint 1\nnot what was written";
  for (const std::string name : {"room-default.checkpoint", "room-den.checkpoint"}) {
    folder.write("state/" + name, damaged);
    EXPECT_THAT(refusal(), HasSubstr(name + ": is damaged"));
    EXPECT_EQ(read_text(state / name), damaged);
    fs::remove(state / name);
  }
}

TEST_F(Restart, TwoServersCannotShareAFolder) {
  const TestServer first = serve();
  EXPECT_THAT(refusal(), HasSubstr("another server keeps its state here"));
}

TEST_F(Restart, AnEditedSceneIsNotedAndAnotherIsRefused) {
  {
    TestServer first = serve();
    join(first);
    first.stop();
  }
  folder.write("game.json", R"({"script": "rules.lua"})");
  folder.write("rules.lua", "function on_start() end");
  TestServer second = serve();
  EXPECT_EQ(join(second).bodies.size(), 2);
  EXPECT_THAT(second.stop().err, testing::AllOf(HasSubstr("keeps its saved bodies"),
                                                HasSubstr("there is no on_restore")));
  scene = folder.write("other.json", "{}");
  EXPECT_THAT(refusal(), HasSubstr(R"(is of the scene "game")"));
}

TEST_F(Restart, TheRecordingOfARestoredRoomVerifies) {
  const std::string recording = folder.path() / "run.rec";
  for (const Arguments& arguments : {Arguments{}, Arguments{"--record", recording}}) {
    TestServer server = serve(arguments);
    join(server, R"("role": "player", "resumable": true)");
    server.stop();
  }
  EXPECT_THAT(run({program("tickwire-server"), "replay", recording, "--verify"}).out,
              HasSubstr(R"("matched":true)"));
}

TEST_F(Restart, APlayerResumesAfterAnyNumberOfStopsOfAnyKind) {
  std::string resume;
  {
    TestServer server = serve();
    SocketClient player = join(server, R"("room": "den", "role": "player", "resumable": true)");
    resume = player.welcome->resume();
    player.send(say(R"({"message": {}})"));
    player.read_until(
        [&] { return player.game.values(PlayerId{1}).at("coins").number_value() == 8; });
    server.process().signal(SIGHUP);
    EXPECT_EQ(player.read_to_close().code(), pb::Close::SHUTTING_DOWN);
    EXPECT_EQ(server.process().wait().exit_code, 0);
  }
  for (const int signal : {SIGTERM, SIGKILL}) {
    TestServer server = serve({"--checkpoint-seconds", "0"});
    join(server, R"("room": "den")");
    server.process().signal(signal);
    server.process().wait();
  }
  TestServer server = serve();
  const SocketClient back = join(server, R"("resume": ")" + resume + '"');
  EXPECT_EQ(back.welcome->player(), 1);
  EXPECT_FALSE(back.game.players().at(PlayerId{1}).away());
  EXPECT_EQ(back.game.values(PlayerId{1}).at("coins").number_value(), 8);
}

TEST_F(Restart, APlayerGetsWhatItWasSentBeforeItCameBack) {
  folder.write("rules.lua", R"(
    function on_join(player) world.send{player = player, type = "greeting"} end
    function on_restore() end)");
  std::string resume;
  {
    TestServer server = serve();
    const SocketClient player = join(server, R"("role": "player", "resumable": true)");
    resume = player.welcome->resume();
    server.process().signal(SIGTERM);
    server.process().wait();
  }
  TestServer server = serve();
  join(server);  // Some ticks go by.
  const SocketClient back = join(server, R"("lastFrame": {}, "resume": ")" + resume + '"');
  EXPECT_EQ(std::ranges::count_if(back.game_events, &pb::Event::has_message), 1);
}

TEST_F(Restart, ANamedRoomComesBackAfterClosingUntilACommandGivesItUp) {
  const auto send = [](const TestServer& server, const std::string& command) {
    Outcome outcome;
    EXPECT_TRUE(eventually([&] {  // The server may not yet have seen the other room empty.
      outcome = cli(server, {"send", "--room", "castle", command});
      return outcome.exit_code != 3;
    }));
    return outcome.exit_code;
  };
  const std::string get = R"({"get": {"name": "tower"}})";
  {
    TestServer server = serve({"--max-rooms", "2"});
    join(server, R"("room": "watched")");
    crowd_out(server);
    crowd_out(server, "castle");
    EXPECT_EQ(send(server, R"({"spawn": {"name": "tower", "shape": {"sphere": {"radius": 1}}}})"),
              0);
    crowd_out(server);
    EXPECT_EQ(send(server, get), 0);
    crowd_out(server);
    ASSERT_TRUE(eventually(
        [&] { return checkpoint::decode(read_text(state / "room-castle.checkpoint")).closed(); }));
    server.stop();
  }
  EXPECT_FALSE(fs::exists(state / "room-watched.checkpoint"));
  TestServer server = serve({"--max-rooms", "2"});
  EXPECT_THAT(cli(server, {"status"}).out, testing::Not(HasSubstr("castle")));
  EXPECT_EQ(send(server, get), 0);
  EXPECT_EQ(send(server, R"({"setRoom": {"keep": false}})"), 0);
  crowd_out(server);
  EXPECT_TRUE(eventually([&] { return !fs::exists(state / "room-castle.checkpoint"); }));
}

TEST_F(Restart, NarrowerBoundsRemoveNoSavedBody) {
  {
    TestServer first = serve();
    join(first);
    first.stop();
  }
  folder.write("game.json", R"({"script": "rules.lua", "gravity": [0, 0, 0],
                                "bounds": {"min": [-5, -5, -5], "max": [5, 5, 5]}})");
  TestServer second = serve();
  EXPECT_EQ(join(second).bodies.size(), 2);
  EXPECT_THAT(second.stop().err, HasSubstr("keeps its earlier bounds"));
}

TEST_F(Restart, AKickHoldsInTheNextServer) {
  const std::string secret(32, 'k');
  const auto expires = std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) +
                       std::chrono::hours(1);
  const std::string bearer =
      hello(pb::PLAIN, pb::PLAYER, sign_join_token({"p1", "den", "player", expires}, secret));
  const ReservedPort port;
  for (const pb::Close::Code code : {pb::Close::LEFT, pb::Close::UNAUTHORIZED}) {
    const Environment secrets{{"TICKWIRE_JOIN_SECRET", secret}, {"TICKWIRE_ADMIN_TOKEN", "key"}};
    Process server({program("tickwire-server"), "--scene", scene, "--state-dir", state, "--port",
                    std::to_string(port.number()), "--http-port", "0"},
                   secrets);
    ASSERT_TRUE(server.prints("listening on"));
    {
      SocketClient player(port.number(), bearer);
      player.read_until([&] { return player.welcome || player.close; });
      run({program("tickwire"), "kick", port.address(), "--room", "den", "--player", "1"}, secrets);
      EXPECT_EQ(player.read_to_close().code(), code);
    }
    server.signal(SIGTERM);
    server.wait();
  }
}

TEST_F(Restart, FailedSavesShowInMetricsAndStatusButPassHealthChecks) {
  TestServer server = serve({"--checkpoint-seconds", "0.1"});
  const auto shows = [&](const std::string& line) {
    return eventually(
        [&] { return http_get(server.http_port(), "/metrics").find(line) != std::string::npos; });
  };
  ASSERT_TRUE(eventually([&] {
    std::error_code being_written;
    return fs::create_directories(state / "unfinished/in the way", being_written);
  }));
  EXPECT_TRUE(shows("\ntickwire_unsaved_rooms 1"));
  const Outcome status = cli(server, {"status"});
  EXPECT_EQ(status.exit_code, 1);
  EXPECT_THAT(status.err, HasSubstr("rooms that cannot be saved: 1"));
  EXPECT_EQ(cli(server, {"health"}).exit_code, 0);

  fs::remove_all(state / "unfinished");
  EXPECT_TRUE(shows("\ntickwire_unsaved_rooms 0"));
  EXPECT_THAT(http_get(server.http_port(), "/metrics"),
              testing::ContainsRegex("\ntickwire_save_failures_total [1-9]"));
  EXPECT_EQ(cli(server, {"status"}).exit_code, 0);
}

}  // namespace
}  // namespace tickwire::test
