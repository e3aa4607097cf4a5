#include <csignal>

#include <gmock/gmock.h>

#include "tests/e2e/cli.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;

constexpr const char* kScene = R"({"gravity":[0,0,0],"bodies":[
  {"name":"floor","motion":"static","shape":{"box":{"size":[9,1,9]}},"position":[0,-5,0]},
  {"name":"runner","motion":"kinematic","shape":{"sphere":{"radius":1}},"velocity":[6,0,0],
   "data":{"team":"red"}}]})";

class Cli : public testing::Test {
 protected:
  Outcome send(const std::string& command) {
    return run(tickwire({"send", server.address(), command}), server.environment());
  }

  TestServer server{{.scene = kScene}};
};

TEST_F(Cli, WatchPrintsEachFrameWhereItsTicksAndAlphaPutIt) {
  for (const char* mode : {"latest", "buffered"}) {
    Process watch(
        tickwire({"watch", server.address(), "--json", "--fps", "144", "--interpolation", mode}));
    ASSERT_TRUE(eventually([&] { return lines(watch.out()).size() > 40; }));
    watch.signal(SIGINT);
    const Outcome outcome = watch.wait();
    EXPECT_EQ(outcome.exit_code, 0);
    double last = 0;
    for (const std::string& line : lines(outcome.out)) {
      const Json frame(line);
      const double tick =
          std::lerp(frame["fromTick"].number(), frame["toTick"].number(), frame["alpha"].number());
      EXPECT_GE(tick, std::exchange(last, tick));
      ASSERT_EQ(frame["bodies"].size(), 1);
      EXPECT_NEAR(frame["bodies"][0]["position"][0].number(), tick / 10, 2e-3);
      EXPECT_EQ(frame["bodies"][0]["data"]["team"].text(), "red");
    }
  }
}

TEST_F(Cli, WatchShowsWhatSendDidAndTheEventThatFollowed) {
  Process watch(tickwire({"watch", server.address(), "--json"}));
  ASSERT_TRUE(watch.prints("runner"));
  const Outcome spawned = send(R"({"spawn":{"name":"stray","shape":{"sphere":{"radius":1}},
                                   "position":[0,9990,0],"velocity":[0,100,0]}})");
  EXPECT_EQ(spawned.exit_code, 0) << spawned.err;
  EXPECT_EQ(Json(spawned.out)["id"].number(), 3);
  EXPECT_TRUE(watch.prints(R"("leftWorld":{"id":3,"name":"stray"})"));
}

TEST_F(Cli, WatchWithoutATerminalPrintsPlainStatusLines) {
  const Outcome outcome = run(tickwire({"watch", server.address(), "--seconds", "0.2"}));
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("2 bodies"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("\x1b")));
}

TEST_F(Cli, WatchInATerminalDrawsBodiesAndGivesTheScreenBack) {
  const std::string command =
      "'" + program("tickwire") + "' watch --seconds 0.2 " + server.address();
  const Outcome outcome = run({"script", "--quiet", "--return", "-c", command, "/dev/null"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("█"));
  EXPECT_THAT(outcome.out, testing::EndsWith("\x1b[?1049l"));
}

TEST_F(Cli, WatchSaysWhenTheServerStopsOrDies) {
  for (const auto& [signal, reason] :
       {std::pair(SIGTERM, "shutting down"), {SIGKILL, "went away"}}) {
    TestServer doomed({.scene = kScene});
    Process watch(tickwire({"watch", doomed.address(), "--json"}));
    ASSERT_TRUE(watch.prints("runner"));
    doomed.process().signal(signal);
    const Outcome outcome = watch.wait();
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_THAT(outcome.err, HasSubstr(reason));
  }
}

TEST_F(Cli, SendTellsARefusalFromBadJsonAndFromAWrongToken) {
  const Outcome refused = send(R"({"remove":{"name":"ghost"}})");
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(Json(refused.out)["error"].text(), HasSubstr("ghost"));

  const Outcome misspelt = send(R"({"remvoe":{}})");
  EXPECT_EQ(misspelt.exit_code, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("remvoe"));

  const Outcome stranger = run(tickwire({"send", server.address(), R"({"get":{"id":1}})"}),
                               {{"TICKWIRE_ADMIN_TOKEN", "wrong"}});
  EXPECT_EQ(stranger.exit_code, 3);
  EXPECT_THAT(stranger.err, HasSubstr("token"));
}

TEST(CliToken, SendFindsTheFileThatALocalServerLeft) {
  TestServer server({.scene = kScene, .admin_token = ""});
  const Arguments get = tickwire({"send", server.address(), R"({"get":{"name":"floor"}})"});
  EXPECT_EQ(run(get, server.environment()).exit_code, 0);
  const TempDir other_home;
  EXPECT_THAT(run(get, {{"XDG_STATE_HOME", other_home.path()}}).err,
              HasSubstr("set TICKWIRE_ADMIN_TOKEN"));
}

TEST_F(Cli, LoadHoldsACrowdThatSendsInputAndWritesItsReport) {
  const TempDir folder;
  const std::string report = folder.path() / "report.html";
  const Outcome outcome = run(tickwire({"load", server.address(), "--clients", "250", "--seconds",
                                        "1", "--input-rate", "20", "--json", "--report", report}));
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const Json results(outcome.out);
  EXPECT_EQ(results["connected"].number(), 250);
  EXPECT_GT(results["snapshotsPerSecond"]["min"].number(), 0);
  EXPECT_GT(results["inputsPerSecond"].number(), 0);
  EXPECT_LE(results["gapMs"]["p50"].number(), results["gapMs"]["max"].number());
  EXPECT_THAT(read_text(report), HasSubstr("250 of 250 connected"));
}

TEST(CliLoad, CountsThoseThatAFullServerRefuses) {
  TestServer server({.scene = kScene, .arguments = {"--max-clients", "6"}});
  const Outcome outcome =
      run(tickwire({"load", server.address(), "--clients", "20", "--seconds", "0.2", "--json"}));
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_LE(Json(outcome.out)["connected"].number(), 6);
  EXPECT_THAT(outcome.err, HasSubstr("full"));
}

TEST_F(Cli, HealthPassesOnlyWhileTheServerAnswers) {
  EXPECT_EQ(run(tickwire({"health", server.address()})).exit_code, 0);
  EXPECT_THAT(run(tickwire({"health", server.http_address()})).err, HasSubstr("game port"));
  server.process().signal(SIGSTOP);
  const Outcome frozen = run(tickwire({"health", server.address(), "--timeout", "0.3"}));
  EXPECT_EQ(frozen.exit_code, 1);
  EXPECT_THAT(frozen.err, HasSubstr("has not answered"));
}

TEST_F(Cli, TheGameLoopExampleFollowsTheWorld) {
  const Outcome outcome = run({program("game_loop"), server.address()});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(lines(outcome.out), testing::Contains("runner is at height 0").Times(60));
}

TEST(CliAlone, EveryCommandSaysThatNoServerIsThere) {
  const ReservedPort empty;
  for (Arguments words : {Arguments{"watch"},
                          {"health"},
                          {"send", "{}"},
                          {"load", "--clients", "5", "--seconds", "1"}}) {
    words.insert(words.begin() + 1, empty.address());
    const Outcome outcome = run(tickwire(words));
    EXPECT_EQ(outcome.exit_code, words[0] == "health" ? 1 : 3);
    EXPECT_THAT(outcome.err, HasSubstr(empty.address() + ": cannot connect"));
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(run(tickwire({words[0], "--help"})).out, HasSubstr("HOST:PORT"));
  }
}

TEST(CliAlone, BadUsageExitsWithTwo) {
  for (const Arguments& words : {Arguments{},
                                 {"wach"},
                                 {"send"},
                                 {"load"},
                                 {"watch", "--fps", "nan"},
                                 {"watch", "--interpolation", "cubic"},
                                 {"health", "a:b"}}) {
    const Outcome outcome = run(tickwire(words));
    EXPECT_EQ(outcome.exit_code, 2) << testing::PrintToString(words);
    EXPECT_NE(outcome.err, "");
  }
}

TEST(CliAlone, NamesWhatWasMeant) {
  EXPECT_THAT(run(tickwire({"wach", "--json"})).err, HasSubstr(R"(did you mean "watch"?)"));
  EXPECT_THAT(run(tickwire({"send", "reset"})).err, HasSubstr(R"('{"reset": {}}')"));
}

TEST(Demo, RunsWithoutATerminalAndLeavesNoServerBehind) {
  const TempDir home;
  const ReservedPort port;
  const Outcome outcome = run({source_path("scripts/demo"), "--seconds", "0.2"},
                              {{"TICKWIRE_BIN", build_path("bin")},
                               {"TICKWIRE_PORT", std::to_string(port.number())},
                               {"TICKWIRE_HTTP_PORT", "0"},
                               {"XDG_STATE_HOME", home.path()}});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("alpha"));
  EXPECT_FALSE(port.accepts_connections());
}

}  // namespace
}  // namespace tickwire::test
