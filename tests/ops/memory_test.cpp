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
  MemoryWatch::count(memory_limit());
  const MemoryWatch watch;
  MemoryWatch::count(8 << 20);
  watch.check();
  EXPECT_THROW(MemoryWatch::count(memory_limit()), OutOfMemory);
  EXPECT_THROW(watch.check(), OutOfMemory);
}

TEST(OutOfMemory, FailsTheRoomThatAsksAndSaysSo) {
#ifdef TICKWIRE_SANITIZE
  GTEST_SKIP() << "A sanitizer brings its own allocator.";
#endif
  const TempDir folder;
  // It takes 9 MB a tick.
  folder.write("greedy.lua", R"(
    local data = {text = ("x"):rep(30000)}
    function on_tick()
      if #world.getPlayers() == 0 then return end
      for _ = 1, 300 do
        world.spawn{motion = "static", shape = {sphere = {radius = 1}}, data = data}
      end
    end)");
  TestServer server(
      {.arguments = {"--scene", folder.write("greedy.json", R"({"script": "greedy.lua"})")}});
  SocketClient opener(server.port(),
                      say(R"({"hello": {"room": "greedy", "encoding": "NO_FRAMES"}})"));
  opener.read_until([&] { return opener.welcome.has_value(); });

  rlim_t pages = 0;
  std::ifstream("/proc/" + std::to_string(server.process().pid()) + "/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) * 10 / 9 + (100 << 20);
  const rlimit limit{bytes, bytes};
  ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_AS, &limit, nullptr), 0);
  SocketClient player(
      server.port(),
      say(R"({"hello": {"room": "greedy", "role": "PLAYER", "encoding": "NO_FRAMES"}})"));
  ASSERT_TRUE(server.process().prints("the room greedy failed: out of memory"))
      << server.process().err();
  EXPECT_EQ(player.read_to_close().code(), pb::Close::ROOM_FAILED);

  SocketClient other(server.port(), hello());
  other.read_until([&] { return other.frames > 3; });
  EXPECT_EQ(server.stop().exit_code, 0);
}

}  // namespace
}  // namespace tickwire::test
