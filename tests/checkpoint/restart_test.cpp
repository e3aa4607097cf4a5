#include <csignal>

#include <gmock/gmock.h>

#include "checkpoint/format.hpp"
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
  function on_restore(players)
    for _, player in ipairs(players) do print(player.name .. " had " .. player.state.coins) end
  end)";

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
  EXPECT_TRUE(second.process().prints("ada had 3"));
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
    join(server, R"("role": "player")");
    server.stop();
  }
  EXPECT_THAT(run({program("tickwire-server"), "replay", recording, "--verify"}).out,
              HasSubstr(R"("matched":true)"));
}

}  // namespace
}  // namespace tickwire::test
