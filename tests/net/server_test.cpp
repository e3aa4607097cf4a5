#include "net/server.hpp"

#include <linux/filter.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <list>
#include <thread>

#include <gmock/gmock.h>

#include "common/os/file_limit.hpp"
#include "tests/net/running_server.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

/// Whether the server's end of the connection, which is in this process, has Nagle's algorithm off.
bool server_sends_at_once(const SocketClient& client) {
  sockaddr_in own{};
  socklen_t size = sizeof own;
  getsockname(client.socket(), reinterpret_cast<sockaddr*>(&own), &size);
  for (int descriptor = 0; descriptor < 1024; ++descriptor) {
    sockaddr_in peer{};
    size = sizeof peer;
    getpeername(descriptor, reinterpret_cast<sockaddr*>(&peer), &size);
    if (peer.sin_family != AF_INET || peer.sin_port != own.sin_port) continue;
    int no_delay = 0;
    size = sizeof no_delay;
    getsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &no_delay, &size);
    return no_delay != 0;
  }
  return false;
}

TEST(Server, StreamsToACrowdAndReadsItsInput) {
  RunningServer running;
  std::list<SocketClient> crowd;
  for (int i = 0; i < 100; ++i) {
    crowd.push_back(running.join(i % 2 == 0 ? pb::PLAIN : pb::PACKED, pb::PLAYER));
  }
  for (std::size_t tick = 1; tick <= 20; ++tick) {
    ++running.world.allowed;
    for (SocketClient& client : crowd) client.send(input() + ping(tick));
    for (SocketClient& client : crowd) {
      client.read_until([&] { return client.tick == tick && client.pongs.size() == tick; });
      ASSERT_TRUE(client.shows(running.world));
    }
  }
  crowd.clear();
  EXPECT_TRUE(eventually([&] { return running.clients == 0; }));
}

TEST(Server, SharesOneRoomsCrowdAmongIoThreads) {
  raise_file_limit();
  RunningServer running(3, 1000, [](Service& service) { service.io_threads = 4; });
  std::list<SocketClient> crowd;
  for (int i = 0; i < 600; ++i) crowd.emplace_back(running.port, hello(pb::PACKED, pb::PLAYER));
  for (SocketClient& client : crowd) client.read_until([&] { return client.tick.has_value(); });
  for (std::size_t tick = 1; tick <= 10; ++tick) {
    ++running.world.allowed;
    for (SocketClient& client : crowd) client.send(input() + ping(tick));
    for (SocketClient& client : crowd) {
      client.read_until([&] { return client.tick == tick && client.pongs.size() == tick; });
      ASSERT_TRUE(client.shows(running.world));
    }
    crowd.pop_back();
  }
}

TEST(IoPool, DoesEachJobOnceAndOnSeveralThreads) {
  IoPool pool(3);
  for (const std::size_t count : {0, 1, 17, 1000, 5000}) {
    std::vector<int> done(count);
    const auto caller = std::this_thread::get_id();
    std::atomic<bool> helped = count < 1000;
    pool.share(count, [&](std::size_t i) {
      if (std::this_thread::get_id() != caller) helped = true;
      while (!helped) std::this_thread::yield();
      ++done[i];
    });
    EXPECT_EQ(done, std::vector(count, 1));
  }
}

TEST(Server, AnswersSmallRequestsWithoutWaitingForNagleOrATick) {
  RunningServer running;
  SocketClient game = running.join();
  game.send(ping(1));
  game.send(ping(2));
  game.read_until([&] { return game.pongs.size() == 2; });
  EXPECT_TRUE(server_sends_at_once(game));

  SocketClient http(running.server.http_port(), "GET / HTTP/1.1\r\n\r\n");
  http.read();
  EXPECT_TRUE(server_sends_at_once(http));
}

TEST(Server, ReadsMessagesSentAByteAtATime) {
  RunningServer running;
  SocketClient client(running.port);
  for (const char byte : hello() + ping(300) + ping(4)) client.send({&byte, 1});
  client.read_until([&] { return client.pongs.size() == 2; });
  EXPECT_THAT(client.pongs, ElementsAre(300, 4));
}

TEST(Server, AnswersMoreRequestsThanItsQueueHoldsAllInOrder) {
  constexpr std::uint32_t kCount = 20'000;
  RunningServer running(0);
  SocketClient admin(running.port, hello(pb::NO_FRAMES, pb::ADMIN, kToken));
  std::string requests;
  for (std::uint32_t id = 1; id <= kCount; ++id) requests += spawn_request(id);
  const std::jthread sender([&] { admin.send(requests); });
  admin.read_until([&] { return admin.replies.size() == kCount; });
  for (std::uint32_t id = 1; id <= kCount; ++id) {
    ASSERT_EQ(admin.replies[id - 1].id(), id);
    ASSERT_EQ(admin.replies[id - 1].result().id(), id);
  }
}

TEST(Server, CarriesMessagesFarLargerThanItsBuffers) {
  RunningServer running;
  SocketClient admin = running.join(pb::PACKED, pb::ADMIN);
  admin.send(spawn_request(1, std::string(8 << 20, 'x')));
  admin.read_until([&] { return !admin.replies.empty(); });
  running.step(admin);
  EXPECT_TRUE(admin.shows(running.world));
  EXPECT_TRUE(running.join().shows(running.world));
}

TEST(Server, KeepsOthersInStepDuringAStallAndThenSkipsToThePresent) {
  RunningServer running(600);
  SocketClient healthy = running.join();
  SocketClient stalled = running.join();
  for (std::uint32_t id = 1; id <= 250; ++id) {
    running.world.remove(BodyId{id});
    running.world.sleep(BodyId{id + 300});
    running.world.emit(2);
    running.step(healthy);
  }
  EXPECT_EQ(healthy.frames, 251);

  running.catch_up(stalled);
  EXPECT_TRUE(stalled.shows(running.world));
  EXPECT_EQ(stalled.last_event, 500);
  EXPECT_EQ(stalled.keyframes, 2);
  EXPECT_LT(stalled.frames, 50);
}

/// Has the client's kernel drop whatever arrives, as a pulled cable would.
void cut_link(const SocketClient& client) {
  sock_filter drop_all = BPF_STMT(BPF_RET | BPF_K, 0);
  const sock_fprog filter{1, &drop_all};
  checked(setsockopt(client.socket(), SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter),
          "filter");
}

TEST(Server, NoticesDeadLinksBusyOrIdleAndKeepsAClientThatOnlyStopsReading) {
  RunningServer running(600);
  SocketClient stalled = running.join();
  const SocketClient busy = running.join();
  SocketClient idle(running.port, hello(pb::NO_FRAMES));
  idle.read_until([&] { return idle.welcome.has_value(); });
  ASSERT_TRUE(eventually([&] { return running.clients == 3; }));
  cut_link(busy);
  cut_link(idle);
  running.world.allowed += 100;
  ASSERT_TRUE(eventually([&] { return running.clients == 1; }));
  running.catch_up(stalled);
}

TEST(Server, GetsItsReasonThroughToAClientThatKeepsTalking) {
  RunningServer running;
  SocketClient healthy = running.join();
  SocketClient broken(running.port, hello() + "\x02\xFF\xFF" + std::string(40'000, 'x'));
  EXPECT_EQ(broken.read_to_close().code(), pb::Close::BAD_MESSAGE);
  running.step(healthy);
  EXPECT_TRUE(healthy.shows(running.world));
}

TEST(Server, OutlivesAnAdminThatVanishesBeforeItsReply) {
  RunningServer running(0);
  SocketClient healthy = running.join();
  running.join(pb::PLAIN, pb::ADMIN).send(spawn_request(1));
  while (healthy.bodies.empty()) {
    running.world.allowed = healthy.tick.value_or(0) + 1;
    running.catch_up(healthy);
  }
  EXPECT_TRUE(healthy.replies.empty());
}

TEST(Server, RefusesClientsBeyondItsLimitUntilOneLeaves) {
  RunningServer running(3, 2);
  const SocketClient first = running.join();
  {
    const SocketClient second = running.join();
    EXPECT_EQ(SocketClient(running.port, hello()).read_to_close().reason(),
              "the server is full: it takes 2 clients");
    ASSERT_TRUE(eventually([&] { return running.clients == 2; }));
  }
  ASSERT_TRUE(eventually([&] { return running.clients == 1; }));
  EXPECT_TRUE(running.join().shows(running.world));
}

TEST(Server, GivesThePlaceOfASilentConnectionToANewcomer) {
  RunningServer running(3, 2);
  SocketClient joined = running.join();
  SocketClient silent(running.port);
  EXPECT_TRUE(running.join().shows(running.world));
  EXPECT_EQ(silent.read_to_close().code(), pb::Close::SERVER_FULL);
  running.step(joined);
}

TEST(Server, KeepsOnlySoManyClosedClientsWaitingToHangUp) {
  raise_file_limit();
  RunningServer running(3, 1);
  SocketClient joined = running.join();
  std::list<SocketClient> refused;
  for (int i = 0; i < 1100; ++i) refused.emplace_back(running.port, hello()).read();
  running.step(joined);
  running.step(joined);
  EXPECT_LE(running.clients, 1 + 1024);
}

TEST(Server, TellsClientsThatItStopsAndWaitsForNoneForEver) {
  RunningServer running;
  SocketClient client = running.join();
  const SocketClient deaf = running.join();
  const SocketClient idle_browser(running.server.http_port());
  running.server.stop();
  EXPECT_EQ(client.read_to_close().code(), pb::Close::SHUTTING_DOWN);
  EXPECT_NO_THROW(running.result.get());
}

TEST(Server, TellsClientsWhenTheirRoomFailsAndGoesOn) {
  RunningServer running;
  SocketClient client = running.join();
  running.world.fails = true;
  EXPECT_EQ(client.read_to_close().code(), pb::Close::ROOM_FAILED);
  EXPECT_THAT(http_get(running.server.http_port(), "/"), StartsWith("HTTP/1.1 200"));
}

TEST(Server, HasANewEpochEachTime) {
  const auto epoch = [] { return RunningServer().join().welcome.value_or(pb::Welcome()).epoch(); };
  EXPECT_NE(epoch(), epoch());
}

TEST(Server, NamesTheFlagOfAPortInUse) {
  const Server first("127.0.0.1", 0, 0);
  EXPECT_THAT([&] { const Server second("127.0.0.1", 0, first.port()); },
              ThrowsMessage<std::runtime_error>(
                  AllOf(HasSubstr(std::to_string(first.port())), HasSubstr("--http-port"))));
}

TEST(Server, SaysWhereAPortBelongs) {
  EXPECT_THAT([] { Server("127.0.0.1:7777", 0, 0); },
              ThrowsMessage<std::runtime_error>(HasSubstr("--port")));
}

TEST(Server, TellsABrowserThatItHasTheWrongPort) {
  const RunningServer running;
  EXPECT_THAT(http_get(running.port, "/"),
              AllOf(StartsWith("HTTP/1.1 400"), HasSubstr("this is the game port")));
}

}  // namespace
}  // namespace tickwire::test
