#include "ops/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include <gmock/gmock.h>

#include "tests/net/socket_client.hpp"
#include "tests/support/test_server.hpp"

namespace tickwire::test {
namespace {

TEST(MemoryLimit, IsTheTightestOfTheControlGroups) {
  const TempDir root;
  for (const char* folder : {"proc/self", "sys/fs/cgroup/pod/server", "sys/fs/cgroup/memory"}) {
    std::filesystem::create_directories(root.path() / folder);
  }
  root.write("proc/self/cgroup", "0::/pod/server\n");
  root.write("sys/fs/cgroup/pod/server/memory.max", "max\n");
  root.write("sys/fs/cgroup/pod/memory.max", "64000000\n");
  EXPECT_EQ(memory_limit(root.path()), 64'000'000);
  root.write("proc/self/cgroup", "4:memory:/docker/unseen\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "32000000\n");
  EXPECT_EQ(memory_limit(root.path()), 32'000'000);
}

TEST(MemoryWatch, RefusesOnlyItsOwnThreadAndRemembersThatItDid) {
  EXPECT_FALSE(MemoryWatch::wants_sample(memory_limit()));
  MemoryWatch watch;
  const MemoryWatch::Scope watched(watch);
  EXPECT_FALSE(MemoryWatch::wants_sample(100));
  watch.check();
  EXPECT_THROW(MemoryWatch::wants_sample(memory_limit()), OutOfMemory);
  EXPECT_THROW(watch.check(), OutOfMemory);
}

/// The kernel enforces RLIMIT_AS. It does not enforce RLIMIT_RSS, which stands in for a container.
class Shortage : public testing::TestWithParam<decltype(RLIMIT_AS)> {};

TEST_P(Shortage, FailsTheRoomThatGrowsAndSaysSoWhileABusyOneGoesOn) {
#ifdef TICKWIRE_SANITIZE
  GTEST_SKIP() << "A sanitizer brings its own allocator.";
#endif
  const TempDir folder;
  folder.write("game.lua", R"(
    local data = {text = ("x"):rep(30000)}
    function on_tick()
      for _ = 1, 30 do
        local id = world.spawn{motion = "static", shape = {sphere = {radius = 1}}, data = data}
        if #world.getPlayers() == 0 then world.remove(id) end
      end
    end)");
  TestServer server(
      {.arguments = {"--scene", folder.write("game.json", R"({"script": "game.lua"})")}});
  const std::string asker = R"({"hello": {"room": "greedy", "encoding": "NO_FRAMES")";
  SocketClient opener(server.port(), say(asker + "}}"));
  opener.read_until([&] { return opener.welcome.has_value(); });

  rlim_t mapped = 0;
  rlim_t resident = 0;
  std::ifstream("/proc/" + std::to_string(server.process().pid()) + "/statm") >> mapped >> resident;
  const rlim_t pages = GetParam() == RLIMIT_AS ? mapped : resident;
  const rlim_t bytes =
      pages * sysconf(_SC_PAGESIZE) + ((GetParam() == RLIMIT_AS ? 500 : 120) << 20);
  const rlimit limit{bytes, bytes};
  ASSERT_EQ(prlimit(server.process().pid(), GetParam(), &limit, nullptr), 0);
  SocketClient player(server.port(), say(asker + R"(, "role": "PLAYER"}})"));
  ASSERT_TRUE(server.process().prints("the room greedy failed: out of memory"))
      << server.process().err();
  EXPECT_EQ(player.read_to_close().code(), pb::Close::ROOM_FAILED);

  SocketClient later(server.port(), hello());
  later.read_until([&] { return later.frames > 30; });
  const Outcome outcome = server.stop();
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("default failed")));
}

INSTANTIATE_TEST_SUITE_P(OfMemory, Shortage, testing::Values(RLIMIT_AS, RLIMIT_RSS));

}  // namespace
}  // namespace tickwire::test
