#include "net/server.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <atomic>
#include <future>
#include <list>
#include <thread>

#include <gmock/gmock.h>

#include "tests/net/one_room.hpp"
#include "tests/net/socket_client.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

/// It steps only as far as the test allows, and in between the test may read and change it.
struct GatedWorld : FakeWorld {
  using FakeWorld::FakeWorld;

  std::shared_ptr<const Snapshot> step() override {
    if (fails) throw std::runtime_error("the world broke");
    return tick() < allowed ? FakeWorld::step() : nullptr;
  }

  std::atomic<Tick> allowed = 0;
  std::atomic<bool> fails = false;
};

struct RunningServer {
  explicit RunningServer(int bodies = 3, std::size_t max_clients = 1000) : world(bodies) {
    Service service{.rooms = one_room(world, 200),
                    .max_clients = max_clients,
                    .admin_token = kToken,
                    .http = [](std::string_view path) {
                      return HttpResponse{200, std::string(path)};
                    }};
    service.rooms.on_tick = [this](auto&&...) { clients = server.status().clients; };
    result = std::async(std::launch::async, [this, service] { server.run(service); });
  }
  ~RunningServer() { server.stop(); }

  SocketClient join(pb::Encoding encoding = pb::PLAIN, pb::Role role = pb::SPECTATOR) {
    SocketClient client(port, hello(encoding, role, kToken));
    client.read_until([&] { return client.tick.has_value(); });
    return client;
  }

  /// Allows one more tick, and waits for the client to get it.
  void step(SocketClient& client) {
    ++world.allowed;
    catch_up(client);
  }

  void catch_up(SocketClient& client) {
    client.read_until([&] { return client.tick == world.allowed.load(); });
  }

  GatedWorld world;
  Server server{"127.0.0.1", 0, 0};
  std::uint16_t port = server.port();
  std::atomic<std::size_t> clients = 0;
  std::future<void> result;
};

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

TEST(Http, AnswersGetAndHeadOnOneConnectionAndRefusesTheRest) {
  const RunningServer running;
  const std::uint16_t port = running.server.http_port();
  EXPECT_THAT(http_get(port, "/path?query"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("/path")));
  EXPECT_THAT(http_exchange(port, "GET /one HTTP/1.1\r\n\r\nHEAD /second HTTP/1.0\r\n\r\n"),
              AllOf(HasSubstr("/oneHTTP/1.0 200"), EndsWith("Content-Length: 7\r\n\r\n")));
  EXPECT_THAT(http_exchange(port, "POST / HTTP/1.0\r\n\r\n"), StartsWith("HTTP/1.0 405"));
}

TEST(Http, HangsUpOnWhatIsNotHttp) {
  const RunningServer running;
  EXPECT_EQ(http_exchange(running.server.http_port(), hello() + "\r\n\r\n"), "");
  EXPECT_THAT(http_get(running.server.http_port(), "/"), StartsWith("HTTP/1.1 200"));
}

}  // namespace
}  // namespace tickwire::test
