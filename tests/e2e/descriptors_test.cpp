#include <sys/resource.h>

#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>

#include "tests/net/socket_client.hpp"
#include "tests/support/test_server.hpp"

namespace tickwire::test {
namespace {

/// Of the main thread, which is the one that accepts.
double processor_seconds(pid_t process) {
  double nanoseconds = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/schedstat") >> nanoseconds;
  return nanoseconds * 1e-9;
}

rlim_t open_files(pid_t process) {
  const auto open = std::filesystem::directory_iterator("/proc/" + std::to_string(process) + "/fd");
  return std::distance(begin(open), end(open));
}

TEST(Descriptors, RunningOutNeitherSpinsNorStopsTheServer) {
  TestServer server;
  SocketClient early(server.port(), hello());
  early.read_until([&] { return early.tick.has_value(); });

  const pid_t process = server.process().pid();
  const rlimit few{48, 48};
  ASSERT_EQ(prlimit(process, RLIMIT_NOFILE, &few, nullptr), 0);
  std::vector<SocketClient> crowd;
  for (rlim_t i = 0; i < few.rlim_max; ++i) {
    crowd.emplace_back(server.port(), hello(pb::NO_FRAMES));
    crowd.emplace_back(server.http_port());
  }
  SocketClient late(server.port(), hello());
  ASSERT_TRUE(server.process().prints("Too many open files"));

  // A second of play takes milliseconds. A thread that spins takes all that it is given.
  const double before = processor_seconds(process);
  ASSERT_GT(before, 0);
  const int frames = early.frames;
  early.read_until([&] { return early.frames >= frames + 60; });
  EXPECT_LT(processor_seconds(process) - before, 0.1);

  EXPECT_LT(open_files(process), few.rlim_max - 8) << "files must still open";

  crowd.clear();
  late.read_until([&] { return late.tick.has_value(); });
  EXPECT_THAT(http_get(server.http_port(), "/healthz"), testing::HasSubstr("200 OK"));
  EXPECT_EQ(server.stop().exit_code, 0);
}

TEST(Descriptors, DownloadsThatNobodyReadsLeaveSomeForCheckpoints) {
  const TempDir folder;
  std::filesystem::resize_file(folder.write("level.glb", ""), 100 << 20);
  TestServer server({.arguments = {"--web", folder.path()}});
  const rlimit few{128, 128};
  ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_NOFILE, &few, nullptr), 0);
  std::vector<SocketClient> downloads;
  for (int i = 0; i < 60; ++i) {
    downloads.emplace_back(server.http_port(), "GET /healthz HTTP/1.1\r\n\r\n").read();
  }
  std::string last_answer;
  for (SocketClient& download : downloads) {
    download.send("GET /level.glb HTTP/1.1\r\n\r\n");
    last_answer = download.read();
  }
  EXPECT_THAT(last_answer, testing::StartsWith("HTTP/1.1 503"));
  EXPECT_LE(open_files(server.process().pid()), few.rlim_max - 24);
}

}  // namespace
}  // namespace tickwire::test
