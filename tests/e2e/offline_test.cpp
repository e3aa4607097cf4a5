// The commands of tickwire-server that need no network: simulate, check and replay --verify.

#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "recording/reader.hpp"
#include "recording/recorder.hpp"
#include "tests/support/test_server.hpp"

namespace tickwire::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using Json = nlohmann::ordered_json;

const std::string kDrop = source_path("examples/scenes/drop.json");
const std::string kRange = source_path("examples/scenes/range.json");
const std::string kRangeCommands = source_path("examples/scenes/range.jsonl");

Outcome server(Arguments arguments, const Environment& environment = {}) {
  arguments.insert(arguments.begin(), program("tickwire-server"));
  return run(arguments, environment);
}

std::vector<std::string> keys_of(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& item : object.items()) keys.push_back(item.key());
  return keys;
}

TEST(Simulate, PrintsTheLastTickWithEveryBodyThatIsNotStatic) {
  const Outcome outcome = server({"simulate", kDrop, "--ticks", "15", "--tick-rate", "30"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(outcome.err, "");
  const Json line = Json::parse(outcome.out);
  EXPECT_THAT(keys_of(line), ElementsAre("tick", "hash", "bodies", "events"));
  EXPECT_EQ(line["tick"], 15);
  ASSERT_EQ(line["bodies"].size(), 1);
  EXPECT_THAT(keys_of(line["bodies"][0]), ElementsAre("id", "name", "position", "rotation",
                                                      "velocity", "angularVelocity", "asleep"));
  EXPECT_NEAR(line["bodies"][0]["velocity"][1], -9.81 / 2, 1e-3);
}

TEST(Simulate, EachLineHasTheEventsSinceTheOneBefore) {
  const auto printed = lines(server({"simulate", kDrop, "--ticks", "090", "--every", "30"}).out);
  ASSERT_EQ(printed.size(), 3);
  EXPECT_EQ(Json::parse(printed[0])["events"].size(), 0);
  EXPECT_NEAR(Json::parse(printed[1])["events"][0]["tick"], 60 * std::sqrt(2 * 1.89 / 9.81), 1);
  EXPECT_EQ(Json::parse(printed[2])["events"].size(), 0);
}

TEST(Simulate, ACommandRunsJustBeforeItsTickWhateverItsLine) {
  const TempDir folder;
  const std::string commands =
      folder.write("commands.jsonl",
                   "\xEF\xBB\xBF"
                   R"({"tick":3,"remove":{"name":"ball"}})"
                   "\r\n\r\n"
                   R"({"tick":2,"setVelocity":{"name":"ball","velocity":[6,0,0]}})");
  const auto printed = lines(
      server({"simulate", kDrop, "--ticks", "3", "--every", "1", "--commands", commands}).out);
  ASSERT_EQ(printed.size(), 3);
  EXPECT_EQ(Json::parse(printed[0])["bodies"][0]["position"][0], 0);
  EXPECT_NEAR(Json::parse(printed[1])["bodies"][0]["position"][0], 0.1, 1e-5);
  EXPECT_EQ(Json::parse(printed[1])["results"].dump(), R"([{"line":3,"tick":2}])");
  EXPECT_EQ(Json::parse(printed[2])["bodies"].size(), 0);
}

TEST(Simulate, ABadCommandNamesItsFileAndLine) {
  const TempDir folder;
  for (const auto& [command, error] : std::map<std::string, std::string>{
           {R"({"remove":{"id":2}})", R"(needs a "tick")"},
           {R"({"tick":1,"remov":{}})", R"(unknown field "remov"; did you mean "remove"?)"},
           {R"({"tick":1,"set":{"name":"ball","mass":-1}})", R"(set "ball": mass: must be)"}}) {
    const std::string file = folder.write("bad.jsonl", "\n" + command);
    const Outcome outcome = server({"simulate", kDrop, "--ticks", "1", "--commands", file});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, HasSubstr("bad.jsonl: line 2: " + error));
  }
}

TEST(Simulate, OutputThatCannotBeWrittenIsAnError) {
  const Outcome outcome = run({"/bin/sh", "-c", R"("$0" simulate "$1" --ticks 1 >/dev/full)",
                               program("tickwire-server"), kDrop});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("No space left"));
}

TEST(CommandLine, TellsWrongUseFromBadInput) {
  EXPECT_THAT(server({"--help"}).out, HasSubstr("simulate"));
  EXPECT_EQ(server({"check", "--help"}).exit_code, 0);
  EXPECT_EQ(server({"simulate", kDrop}).exit_code, 2);
  EXPECT_EQ(server({"simulate", kDrop, "--ticks", "-1"}).exit_code, 2);
  EXPECT_EQ(server({"check", kDrop, "--speed", "nan"}).exit_code, 2);
  EXPECT_EQ(server({"--tick-rate", "30", "check", kDrop}).exit_code, 2);
  EXPECT_THAT(server({kDrop}).err, HasSubstr("put --scene before it"));
  EXPECT_EQ(server({"check", "missing.json"}).exit_code, 1);
  EXPECT_EQ(server({"check", kDrop}, {{"TICKWIRE_PORT", "tcp://127.0.0.1:1"}}).exit_code, 0);
}

TEST(Check, EveryExampleHoldsAtTopSpeed) {
  for (const auto& file : std::filesystem::directory_iterator(source_path("examples/scenes"))) {
    if (file.path().extension() != ".json") continue;
    const Outcome outcome = server({"check", file.path(), "--speed", "1000"});
    EXPECT_THAT(outcome.out, ContainsRegex("ok +overlaps")) << file;
    EXPECT_THAT(outcome.out, ContainsRegex("step .* of the 16.67 ms budget"));
    EXPECT_THAT(outcome.out, ContainsRegex("ok +tunnelling +none of .* 1000 m/s")) << file;
  }
}

TEST(Check, FiresAPrefabAtItsOwnSpeed) {
  EXPECT_THAT(server({"check", kRange}).out, HasSubstr("at up to 400 m/s"));
}

TEST(Check, FiresTheLikeliestOfManyKinds) {
  std::string scene = R"({"prefabs": {"shell": {"shape": {"sphere": {"radius": 2}},
                                                "velocity": [900, 0, 0]})";
  for (int i = 100; i < 160; ++i) {
    const std::string n = std::to_string(i);
    scene += ",\"" + n + R"(": {"shape": {"sphere": {"radius": 0.)" + n + "}}}";
  }
  const Outcome outcome = server({"check", TempDir().write("scene.json", scene + "}}")});
  EXPECT_THAT(outcome.out, HasSubstr("none of 1000 shots passed through, at up to 900 m/s"));
  EXPECT_THAT(outcome.out, HasSubstr("11 more kinds were not fired"));
}

TEST(Check, ReportsBodiesThatOverlapOrAreLost) {
  const Outcome outcome = server({"check", TempDir().write("scene.json", R"({
    "bounds": {"min": [-9, -9, -9]},
    "bodies": [{"name": "a", "shape": {"sphere": {"radius": 1}}},
               {"name": "b", "shape": {"sphere": {"radius": 1}}, "position": [1.5, 0, 0]}]})")});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out, HasSubstr(R"(bodies[0] "a" and bodies[1] "b" overlap by 0.500 m)"));
  EXPECT_THAT(outcome.out, HasSubstr(R"("a" left the world at tick)"));
}

class Verify : public testing::Test {
 protected:
  Outcome record() {
    return server(
        {"simulate", kRange, "--ticks", "100", "--commands", kRangeCommands, "--record", file});
  }
  static Outcome verify(const std::string& recording) {
    return server({"replay", recording, "--verify"});
  }

  TempDir folder;
  std::string file = folder.path() / "run.rec";
};

TEST_F(Verify, MatchesEveryTickOfARunWithCommands) {
  const Json last = Json::parse(record().out);
  EXPECT_THAT(record().err, HasSubstr("already exists"));
  const Outcome outcome = verify(file);
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(Json::parse(outcome.out),
            Json({{"ticks", 100}, {"matched", true}, {"hash", last["hash"]}, {"cutShort", false}}));
}

TEST_F(Verify, NamesTheFirstTickThatDiffers) {
  record();
  const std::string altered = folder.path() / "altered.rec";
  RecordingReader reader(file);
  Recorder recorder(altered, reader.scene(), reader.tick_rate());
  while (const auto tick = reader.next()) {
    // The command of tick 61 is lost.
    if (tick->snapshot->tick == 1) recorder.record(tick->commands.at(0), {});
    recorder.record(tick->snapshot, tick->hash);
  }
  recorder.close();
  const Outcome outcome = verify(altered);
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.out, "{\"ticks\":60,\"matched\":false,\"firstDifference\":61}\n");
  EXPECT_THAT(outcome.err, HasSubstr("tick 61 differs"));
}

// That release made the file, of a ball that falls for 30 ticks. Never write it again.
TEST_F(Verify, NamesAnotherReleaseWhoseRecordingStillPlays) {
  const std::string old = source_path("tests/recording/release-0.1.0.rec");
  const Outcome outcome = verify(old);
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(Json::parse(outcome.out)["anotherRelease"], true);
  EXPECT_THAT(outcome.err, HasSubstr(R"(another release, "0.1.0")"));

  RecordingReader reader(old);
  float height = 0;
  while (const auto tick = reader.next()) height = tick->snapshot->states.at(0).position.y;
  EXPECT_NEAR(height, 5 - 9.81 / 2 * 0.5 * 0.5, 0.05);
}

TEST_F(Verify, AServerThatWasKilledLeavesARunThatVerifies) {
  TestServer live({.arguments = {"--record", file}});
  ASSERT_TRUE(eventually([&] { return read_text(file).size() > 20'000; }));
  live.process().signal(SIGKILL);
  live.process().wait();
  const Json verdict = Json::parse(verify(file).out);
  EXPECT_GT(verdict["ticks"], 10);
  EXPECT_EQ(verdict["matched"], true);
  EXPECT_EQ(verdict["cutShort"], true);
}

TEST_F(Verify, ARecordingThatOutgrowsItsDiskStopsButTheRunGoesOn) {
  const Outcome outcome =
      run({"/bin/sh", "-c", R"((ulimit -f 8; "$0" simulate "$1" --ticks 900 --record "$2") | cat)",
           program("tickwire-server"), kDrop, file});
  EXPECT_EQ(Json::parse(outcome.out)["tick"], 900);
  EXPECT_THAT(outcome.err, HasSubstr("has stopped: File too large"));
  EXPECT_THAT(verify(file).out, ContainsRegex(R"("matched":true.*"cutShort":true)"));
}

TEST_F(Verify, ARecordingKeepsTheViewRadiusAndWhatTheSceneOrItsScriptMadeAlwaysVisible) {
  folder.write("wide.lua", R"(function on_start()
    world.set{name = "flag", alwaysVisible = not world.get("flag").alwaysVisible}
    world.spawn{prefab = "post", always_visible = true}
  end)");
  const std::string scene = folder.write("wide.json", R"({"viewRadius":80,"script":"wide.lua",
    "prefabs":{"post":{"motion":"static","shape":{"sphere":{"radius":1}}}},
    "bodies":[{"prefab":"post","alwaysVisible":true},{"prefab":"post","name":"flag"}]})");
  EXPECT_EQ(server({"simulate", scene, "--ticks", "1", "--record", file}).err, "");
  RecordingReader reader(file);
  std::vector<bool> visible;
  while (const auto tick = reader.next()) {
    EXPECT_EQ(tick->snapshot->view_radius, 80);
    for (const auto& body : tick->snapshot->defined) visible.push_back(body->always_visible());
  }
  EXPECT_THAT(visible, ElementsAre(true, false, true, true));
}

/// A player walks into a coin, which the script then moves to a random place.
class ScriptedGame : public Verify {
 protected:
  Outcome simulate(Arguments more = {}) {
    more.insert(more.begin(), {"simulate", scene, "--ticks", "200", "--commands", commands});
    return server(more);
  }

  std::string script = folder.write("game.lua", R"(
    function on_trigger(trigger, body)
      world.setState{player = body.player, values = {coins = 1}}
      world.setState{values = {leader = body.player.id}}
      world.teleport{name = "coin", position = {10 + math.random(), 1, 0}}
    end)");
  std::string scene = folder.write("game.json", R"({"script": "game.lua", "avatar": "player",
    "prefabs": {"player": {"character": {}, "position": [0, 0.9, 0]}},
    "bodies": [{"motion": "static", "shape": {"box": {"size": [99, 1, 99]}}, "position": [0, -0.5, 0]},
               {"name": "coin", "motion": "kinematic", "trigger": true,
                "shape": {"sphere": {"radius": 0.3}}, "position": [0, 1, -4]}]})");
  std::string commands = folder.write("play.jsonl", R"(
    {"tick": 1, "join": {"name": "Ann"}}
    {"tick": 2, "input": {"player": 1, "move": [0, -1]}}
    {"tick": 20, "step": {"ticks": 3}}
    {"tick": 30, "resume": {}}
    {"tick": 90, "reset": {}})");
};

TEST_F(ScriptedGame, PrintsPlayersAndStateAndFollowsItsSeed) {
  const Outcome outcome = simulate();
  EXPECT_EQ(outcome.err, "");
  const Json line = Json::parse(outcome.out);
  EXPECT_EQ(line["players"].dump(),
            R"([{"id":1,"name":"Ann","seat":1,"avatar":6,"state":{"coins":1}}])");
  EXPECT_EQ(line["state"].dump(), R"({"leader":1})");
  EXPECT_EQ(simulate().out, outcome.out);
  EXPECT_NE(Json::parse(simulate({"--seed", "2"}).out)["hash"], line["hash"]);
}

TEST_F(ScriptedGame, VerifiesWithoutItsScript) {
  const Json last = Json::parse(simulate({"--record", file}).out);
  std::filesystem::remove(script);
  EXPECT_EQ(Json::parse(verify(file).out),
            Json({{"ticks", 200}, {"matched", true}, {"hash", last["hash"]}, {"cutShort", false}}));
}

TEST_F(ScriptedGame, CheckNamesTheLineOfAScriptThatFails) {
  EXPECT_THAT(server({"check", scene}).out, ContainsRegex("ok +script"));
  for (const char* broken : {"\nfunction (", "\nfunction on_leave() error('no') end"}) {
    folder.write("game.lua", broken);
    const Outcome outcome = server({"check", scene});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, HasSubstr("game.lua:2:"));
  }
}

TEST(FullDisk, DoesNotStopTheServer) {
  TestServer live({.arguments = {"--record", "/dev/full"}});
  ASSERT_TRUE(live.process().prints("has stopped: No space left on device"));
  EXPECT_TRUE(live.process().running());
  EXPECT_EQ(live.stop().exit_code, 1) << "the loss must show when it ends";
}

}  // namespace
}  // namespace tickwire::test
