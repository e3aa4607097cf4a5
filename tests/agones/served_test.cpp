#include <csignal>

#include <gmock/gmock.h>

#include "tests/agones/mock_sidecar.hpp"
#include "tests/net/socket_client.hpp"
#include "tests/support/test_server.hpp"

namespace tickwire::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct UnderAgones : testing::Test {
  ReservedPort sidecar_port;
  ReservedPort port;
  MockSidecar agones{MockSidecar::Counter{}};
  Process server{{program("tickwire-server"), "--port", std::to_string(port.number()),
                  "--http-port", "0", "--drain-seconds", "3600"},
                 {{"AGONES_SDK_HTTP_PORT", std::to_string(sidecar_port.number())},
                  {"TICKWIRE_ADMIN_TOKEN", kToken}}};
};

TEST_F(UnderAgones, GoesFromALateSidecarThroughTwoMatchesToShutdown) {
  ASSERT_TRUE(server.prints("a call to Agones failed: POST /health"));
  const auto listening = agones.listen(sidecar_port.number());
  ASSERT_TRUE(eventually([&] { return agones.allocate(); }));
  ASSERT_TRUE(agones.allocate());

  SocketClient player(port.number(), say(R"({"hello": {"role": "PLAYER", "room": "long"}})"));
  player.read_until([&] { return player.welcome.has_value(); });
  {
    SocketClient brief(port.number(), say(R"({"hello": {"room": "short"}})"));
    brief.read_until([&] { return brief.welcome.has_value(); });
  }
  player.read_until([&] { return agones.count() == 1; });
  EXPECT_EQ(agones.calls("/ready"), 1);

  server.signal(SIGTERM);
  const int beats = agones.calls("/health");
  player.read_until([&] { return agones.calls("/health") > beats + 2; });
  EXPECT_FALSE(agones.allocate());
  EXPECT_EQ(agones.state(), "Allocated");
  player.send(say(R"({"leave": {}})"));
  EXPECT_EQ(server.wait().exit_code, 0);
  EXPECT_EQ(agones.state(), "Shutdown");
}

TEST(Sidecar, GivesUpOnOneThatNeverAnswersOrAnswersWithAnError) {
  TestServer other;
  const auto call = [&] { agones::sidecar_at(other.http_port())({"POST", "/health", "{}"}); };
  EXPECT_THAT(call, ThrowsMessage<std::runtime_error>(HasSubstr("POST /health on port")));
  other.process().signal(SIGSTOP);
  EXPECT_THAT(call, ThrowsMessage<std::runtime_error>(HasSubstr("timeout")));
}

TEST(AgonesPort, IsRefusedByNameIfItIsNoPort) {
  for (const char* value : {"70000", "80x"}) {
    const Outcome outcome =
        run({program("tickwire-server"), "--port", "0", "--http-port", "0"},
            {{"AGONES_SDK_HTTP_PORT", value}, {"TICKWIRE_ADMIN_TOKEN", kToken}});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, HasSubstr("AGONES_SDK_HTTP_PORT"));
  }
}

}  // namespace
}  // namespace tickwire::test
