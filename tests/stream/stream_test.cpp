#include "stream/stream.hpp"

#include <malloc.h>

#include <random>

#include "tests/stream/virtual_server.hpp"

namespace tickwire::test {
namespace {

std::int64_t heap_in_use() {
  return static_cast<std::int64_t>(mallinfo2().uordblks + mallinfo2().hblkhd);
}

class Streaming : public testing::TestWithParam<pb::Encoding> {};
INSTANTIATE_TEST_SUITE_P(Encodings, Streaming, testing::Values(pb::PLAIN, pb::PACKED),
                         [](const auto& test) { return pb::Encoding_Name(test.param); });

TEST_P(Streaming, SendsEveryTickToAClientInStep) {
  VirtualServer server;
  VirtualClient& client = server.join(GetParam());
  client.acknowledges = true;
  for (int i = 0; i < 5 * kSecond; ++i) {
    ASSERT_TRUE(client.viewer.shows(server.world));
    server.run(1);
  }
  EXPECT_EQ(client.viewer.keyframes, 1);
}

TEST_P(Streaming, GivesALateJoinerTheWholeWorldAndNoOldEvents) {
  VirtualServer server(1000);
  server.join(GetParam());
  server.world.sleep(BodyId{1});
  server.world.remove(BodyId{2});
  server.world.rename(BodyId{3}, "renamed");
  server.world.emit(5);
  server.run(10);
  const Viewer& late = server.join(GetParam()).viewer;
  EXPECT_TRUE(late.shows(server.world));
  server.run(10);
  EXPECT_TRUE(late.shows(server.world));
  EXPECT_EQ(late.last_event, 0);
}

TEST_P(Streaming, HandsEveryClientTheSameBytes) {
  VirtualServer server;
  VirtualClient& early = server.join(GetParam());
  server.run(5);
  VirtualClient& late = server.join(GetParam());
  server.stream.publish(*server.world.step());
  std::array<std::string_view, 4> a, b;
  ASSERT_EQ(early.connection.output(a).size(), 1);
  ASSERT_EQ(late.connection.output(b).size(), 1);
  EXPECT_EQ(static_cast<const void*>(a[0].data()), b[0].data());
}

TEST_P(Streaming, EndsSleepersOnTheirRestingPoseAndThenSpendsNoBytesOnThem) {
  const auto bytes_at_rest = [](int bodies) {
    VirtualServer server(bodies);
    const Viewer& viewer = server.join(GetParam()).viewer;
    server.run(10);
    for (const auto& [id, body] : server.world.bodies()) server.world.sleep(id);
    server.run(1);
    const std::size_t before = viewer.bytes_received;
    server.run(kSecond);
    EXPECT_TRUE(viewer.shows(server.world));
    return viewer.bytes_received - before;
  };
  EXPECT_EQ(bytes_at_rest(500), bytes_at_rest(0));
}

TEST_P(Streaming, BringsAStalledClientToThePresentWithEveryEvent) {
  VirtualServer server(200);
  const VirtualClient& healthy = server.join(GetParam());
  VirtualClient& full = server.join(GetParam());
  VirtualClient& buffered = server.join(GetParam());
  buffered.acknowledges = true;
  server.run(5);

  full.bytes_a_tick = 0;
  buffered.reads = false;
  for (std::uint32_t id = 1; id <= 100; ++id) {
    server.world.remove(BodyId{id});
    server.world.sleep(BodyId{id + 100});
    server.world.spawn("new");
    server.world.emit(3);
    buffered.connection.receive(ping(id));  // Its link is alive.
    server.run(12);
  }
  full.bytes_a_tick = VirtualClient::kUnlimited;
  buffered.reads = true;
  server.run(2);

  for (const VirtualClient& client : server.clients) {
    EXPECT_TRUE(client.viewer.shows(server.world));
    EXPECT_EQ(client.viewer.last_event, 300);
  }
  EXPECT_EQ(healthy.viewer.frames, server.world.tick() + 1);
  EXPECT_LT(full.viewer.frames, 10);
  EXPECT_LT(buffered.viewer.frames, 2 * kSecond);
  EXPECT_EQ(server.host.counts.resyncs, 2);
}

TEST_P(Streaming, NeedsNoKeyframeAfterAHiccup) {
  VirtualServer server;
  VirtualClient& client = server.join(GetParam());
  client.bytes_a_tick = 0;
  server.run(kSecond / 3);
  client.bytes_a_tick = VirtualClient::kUnlimited;
  server.run(1);
  EXPECT_TRUE(client.viewer.shows(server.world));
  EXPECT_EQ(client.viewer.keyframes, 1);
}

TEST_P(Streaming, ClosesAClientThatWouldMissEvents) {
  VirtualServer server;
  const VirtualClient& healthy = server.join(GetParam());
  VirtualClient& stalled = server.join(GetParam());
  stalled.bytes_a_tick = 0;
  for (int i = 0; i < 2 * kSecond; ++i) {
    server.world.emit(10, 10'000);
    server.run(1);
  }
  stalled.bytes_a_tick = VirtualClient::kUnlimited;
  server.run(1);
  EXPECT_EQ(stalled.viewer.close.value_or(pb::Close()).code(), pb::Close::TOO_SLOW);
  EXPECT_EQ(healthy.viewer.last_event, server.world.event_count());
}

TEST_P(Streaming, KeepsMemoryFlatThroughMinutesOfEvents) {
  VirtualServer server(0);
  const VirtualClient& client = server.join(GetParam());
  const auto chatter = [&](int seconds) {
    for (int i = 0; i < seconds; ++i) {
      server.world.emit(1, 5000);
      server.run(kSecond);
    }
  };
  chatter(130);
  const std::int64_t before = heap_in_use();
  chatter(130);
  EXPECT_LT(heap_in_use() - before, 100'000);
  EXPECT_EQ(client.viewer.last_event, server.world.event_count());
}

TEST_P(Streaming, KeepsMemoryFlatThroughSeventyThousandSpawnsBesideAStalledClient) {
  VirtualServer server(0);
  server.join(GetParam());
  VirtualClient& stalled = server.join(GetParam());
  stalled.bytes_a_tick = 0;
  const auto churn = [&](int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      for (const auto& [id, body] : Bodies(server.world.bodies())) server.world.remove(id);
      for (int i = 0; i < 100; ++i) server.world.spawn();
      server.run(1);
    }
  };
  churn(100);
  const std::int64_t before = heap_in_use();
  churn(600);
  EXPECT_LT(heap_in_use() - before, 100'000);  // Less than two bytes a body.

  stalled.bytes_a_tick = VirtualClient::kUnlimited;
  server.run(1);
  for (const VirtualClient& client : server.clients) EXPECT_TRUE(client.viewer.shows(server.world));
}

TEST(RandomLinks, EndsEveryClientEqualToTheWorldWhateverItsLinkDid) {
  for (int seed = 1; seed <= 20; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    const auto one_in = [&](int n) { return random() % n == 0; };
    VirtualServer server(seed % 4 == 0 ? 300 : 10);
    FakeWorld& world = server.world;
    const auto any_body = [&] {
      const auto index = static_cast<std::ptrdiff_t>(random() % world.bodies().size());
      return std::next(world.bodies().begin(), index)->first;
    };

    for (int tick = 0; tick < 10 * kSecond; ++tick) {
      if (one_in(4) || world.bodies().size() < 5) world.spawn();
      if (one_in(4)) world.remove(any_body());
      if (one_in(4)) world.sleep(any_body());
      if (one_in(9)) world.teleport(any_body());
      if (one_in(9)) world.rename(any_body(), std::to_string(tick));
      if (one_in(2)) world.emit(2);
      if (one_in(60)) {
        VirtualClient& client = server.connect();
        client.bytes_a_tick = 50;
        client.acknowledges = one_in(2);
        client.send(hello(one_in(2) ? pb::PLAIN : pb::PACKED));
      }
      for (VirtualClient& client : server.clients) {
        if (one_in(50)) client.bytes_a_tick = std::array{0, 7, 200, 1 << 20}[random() % 4];
        if (one_in(100)) client.reads = !client.reads;
      }
      server.run(1);
    }

    for (VirtualClient& client : server.clients) {
      client.bytes_a_tick = VirtualClient::kUnlimited;
      client.reads = true;
    }
    server.run(kSecond);
    world.emit(1);
    server.run(16 - static_cast<int>(world.tick() % 16));  // To a tick that every rate has.
    for (const VirtualClient& client : server.clients) {
      ASSERT_TRUE(client.viewer.shows(world));
      ASSERT_EQ(client.viewer.last_event, world.event_count());
    }
  }
}

}  // namespace
}  // namespace tickwire::test
