#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>

#include "proto/json/json.hpp"
#include "tests/net/socket_client.hpp"
#include "tests/support/test_server.hpp"

namespace tickwire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kServedScene = R"({"bodies": [
  {"name": "floor", "motion": "static", "shape": {"box": {"size": [20, 1, 20]}},
   "position": [0, -0.5, 0]},
  {"name": "crate", "shape": {"box": {"size": [1, 1, 1]}}, "position": [0, 1, 0]}]})";
constexpr BodyId kCrate{2};

SocketClient join_as_admin(const TestServer& server, const std::string& token = "test-token") {
  SocketClient admin(server.port(), hello(pb::PLAIN, pb::ADMIN, token));
  admin.read_until([&] { return admin.tick.has_value(); });
  return admin;
}

pb::Result command(SocketClient& admin, const std::string& json) {
  pb::ClientMessage message;
  read_json(json, *message.mutable_request()->mutable_command());
  admin.replies.clear();
  admin.send(framed(message));
  admin.read_until([&] { return !admin.replies.empty(); });
  return admin.replies[0].result();
}

TEST(Serving, EndsEveryClientOnTheRestingPose) {
  const TestServer server({.scene = kServedScene});
  SocketClient plain = join_as_admin(server);
  SocketClient packed(server.port(), hello(pb::PACKED));
  plain.read_until([&] { return plain.bodies[kCrate].asleep; });
  SocketClient late(server.port(), hello(pb::PACKED));
  const Vec3 rest = plain.bodies[kCrate].position;
  EXPECT_NEAR(rest.y, 0.5, 0.003);
  for (SocketClient* client : {&packed, &late}) {
    client->read_until([&] { return client->tick >= plain.tick; });
    EXPECT_TRUE(client->bodies[kCrate].asleep);
    EXPECT_LT(glm::distance(client->bodies[kCrate].position, rest), 0.001);
  }
}

TEST(Serving, RefusesACommandForABodyJustRemovedAndDoesNotReuseItsId) {
  const TestServer server({.scene = kServedScene});
  SocketClient admin = join_as_admin(server);
  EXPECT_EQ(command(admin, R"({"remove": {"id": 2}})").error(), "");
  EXPECT_THAT(command(admin, R"({"impulse": {"id": 2, "impulse": [1, 0, 0]}})").error(),
              HasSubstr("2"));
  EXPECT_EQ(command(admin, R"({"spawn": {"shape": {"sphere": {"radius": 1}}}})").id(), 3);
}

TEST(Serving, AnswersHealthChecksAndMetrics) {
  const TestServer server({.scene = kServedScene});
  const auto get = [&](const char* path) { return http_get(server.http_port(), path); };
  EXPECT_THAT(get("/healthz"), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(get("/readyz"), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(get("/metrics"), HasSubstr("\ntickwire_bodies 2\n"));
}

TEST(Serving, StaysHealthyWhileItsRoomIsPaused) {
  const TestServer server({.scene = kServedScene});
  SocketClient admin = join_as_admin(server);
  const Tick paused_at = command(admin, R"({"pause": {}})").tick();
  admin.read_until([&] { return admin.tick > paused_at + 11 * 60; });
  EXPECT_THAT(http_get(server.http_port(), "/healthz"), StartsWith("HTTP/1.1 200"));
}

TEST(Serving, TellsClientsAndExitsCleanlyOnASignal) {
  for (const int signal : {SIGTERM, SIGINT}) {
    TestServer server;
    SocketClient client = join_as_admin(server);
    server.process().signal(signal);
    EXPECT_EQ(client.read_to_close().reason(), "the server is shutting down");
    const Outcome outcome = server.process().wait();
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_EQ(outcome.out, "");
  }
}

TEST(Serving, ServesAndStopsThoughNobodyReadsItsLog) {
  const TempDir folder;
  const std::string pipe = folder.path() / "log";
  checked(mkfifo(pipe.c_str(), 0600), "mkfifo");
  const Descriptor unread(checked(open(pipe.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC), "open"));
  while (write(unread.get(), "x", 1) == 1) continue;

  const ReservedPort port;
  Process server({"/bin/sh", "-c", R"(exec "$0" --port "$1" --http-port 0 2>"$2")",
                  program("tickwire-server"), std::to_string(port.number()), pipe},
                 {{"TICKWIRE_ADMIN_TOKEN", kToken}});
  ASSERT_TRUE(eventually([&] { return port.accepts_connections(); }));
  SocketClient client(port.number(), hello());
  client.read_until([&] { return client.frames > 2; });
  server.signal(SIGTERM);
  client.read_to_close();
  EXPECT_EQ(server.wait().exit_code, 0);
}

TEST(Serving, DropsTheTimeOfALongFreezeAndSaysSo) {
  TestServer server({.scene = kServedScene});
  SocketClient client = join_as_admin(server);
  server.process().signal(SIGSTOP);
  usleep(600'000);
  server.process().signal(SIGCONT);
  EXPECT_TRUE(server.process().prints("the world is running slow: dropped"));
  EXPECT_EQ(command(client, R"({"remove": {"name": "crate"}})").error(), "");
}

TEST(Serving, LeavesItsOwnTokenInAFileAndNeverInTheLog) {
  TestServer server({.admin_token = ""});
  ASSERT_TRUE(server.process().prints("listening on"));
  const std::string file = server.environment().at("XDG_STATE_HOME") + "/tickwire/admin-" +
                           std::to_string(server.port()) + ".token";
  const std::string token = lines(read_text(file)).at(0);
  EXPECT_TRUE(join_as_admin(server, token).welcome);
  EXPECT_THAT(server.stop().err, AllOf(HasSubstr(file), Not(HasSubstr(token))));
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST(Serving, ReplaysWhatItRecorded) {
  const TempDir folder;
  const std::string recording = folder.path() / "run.rec";
  TestServer live({.scene = kServedScene, .arguments = {"--record", recording}});
  SocketClient admin = join_as_admin(live);
  const Tick removed_at = command(admin, R"({"remove": {"name": "crate"}})").tick();
  live.process().signal(SIGTERM);
  admin.read_to_close();
  ASSERT_EQ(live.process().wait().exit_code, 0);

  const TestServer replay({.arguments = {"replay", recording}});
  SocketClient viewer = join_as_admin(replay);
  viewer.read_until([&] { return viewer.tick == admin.tick; });
  EXPECT_GE(viewer.tick, removed_at);
  EXPECT_EQ(viewer.frames, admin.tick.value_or(0) + 1);
  EXPECT_EQ(viewer.bodies, admin.bodies);
  EXPECT_THAT(command(viewer, R"({"remove": {"id": 1}})").error(), HasSubstr("recording"));
  EXPECT_EQ(run({program("tickwire-server"), "replay", recording, "--verify"}).exit_code, 0);
}

TEST(Flags, ComeFromTheEnvironmentUnlessTheCommandLineGivesThem) {
  const TempDir folder;
  const ReservedPort port;
  Process server({program("tickwire-server"), "--http-port", "0"},
                 {{"TICKWIRE_SCENE", folder.write("scene.json", kServedScene)},
                  {"TICKWIRE_PORT", std::to_string(port.number())},
                  {"TICKWIRE_HTTP_PORT", "tcp://127.0.0.1:1"},
                  {"TICKWIRE_TICK_RATE", "30"},
                  {"TICKWIRE_ADMIN_TOKEN", kToken}});
  ASSERT_TRUE(server.prints("listening on " + port.address())) << server.err();
  EXPECT_THAT(server.err(), HasSubstr("2 bodies at 30 Hz"));
}

TEST(Flags, AreRefusedWithTheirCause) {
  for (const auto& [variable, value, words] :
       {std::tuple{"TICKWIRE_PORT", "tcp://127.0.0.1:7777", "enableServiceLinks: false"},
        {"TICKWIRE_PORT", "70000", "--port"},
        {"TICKWIRE_TICK_RATE", "0", "--tick-rate"},
        {"TICKWIRE_LOG_LEVEL", "loud", "--log-level"}}) {
    const Outcome outcome = run({program("tickwire-server")}, {{variable, value}});
    EXPECT_NE(outcome.exit_code, 0);
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
}

TEST(PythonExample, FollowsTheWorldUntilTheServerStops) {
  const TempDir generated;
  const std::string generate = R"(cd "$0" && protoc -I proto --python_out="$1" proto/*.proto)";
  ASSERT_EQ(run({"/bin/sh", "-c", generate, source_path(""), generated.path()}).exit_code, 0);

  TestServer server({.scene = kServedScene});
  Process python({source_path("examples/python/client.py"), server.address()},
                 {{"PYTHONPATH", generated.path()}});
  ASSERT_TRUE(python.prints(R"("name": "crate")")) << python.err();
  SocketClient admin = join_as_admin(server);
  command(admin, R"({"batch": {"commands": [{"remove": {"name": "crate"}}, {"spawn": {
      "name": "post", "motion": "static", "shape": {"sphere": {"radius": 1}},
      "position": [1, 2, 3]}}]}})");
  ASSERT_TRUE(python.prints(R"("name": "post", "position": [1.0, 2.0, 3.0])")) << python.err();
  server.stop();

  const Outcome outcome = python.wait();
  EXPECT_THAT(outcome.err, HasSubstr("the server is shutting down"));
  EXPECT_THAT(lines(outcome.out).back(), AllOf(HasSubstr("floor"), Not(HasSubstr("crate"))));
}

}  // namespace
}  // namespace tickwire::test
