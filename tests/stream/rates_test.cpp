#include <deque>
#include <random>
#include <set>
#include <utility>

#include "tests/stream/virtual_server.hpp"

namespace tickwire::test {
namespace {

VirtualClient& join_at(VirtualServer& server, int rate) {
  VirtualClient& client = server.connect();
  client.send(say(R"({"hello": {"encoding": "PACKED", "maxRate": )" + std::to_string(rate) + "}}"));
  return client;
}

TEST(Rates, AreHalvedUntilTheyAreNoMoreThanAskedFor) {
  for (const auto [rate, spacing] :
       {std::pair{0, 1}, {1000, 1}, {60, 1}, {59, 2}, {30, 2}, {20, 4}, {8, 8}, {1, 16}}) {
    VirtualServer server;
    const VirtualClient& client = join_at(server, rate);
    server.run(320);
    EXPECT_EQ(client.viewer.frames, 1 + 320 / spacing) << rate;
    EXPECT_TRUE(client.viewer.shows(server.world));
    EXPECT_FALSE(client.connection.lags());
  }
}

TEST(Rates, GiveADismissedClientTheLastEvents) {
  VirtualServer server;
  VirtualClient& client = join_at(server, 4);
  server.world.emit(1);
  server.run(3);
  client.connection.dismiss(make_close(pb::Close::LEFT, "kicked"));
  client.exchange();
  EXPECT_EQ(client.viewer.last_event, 1);
  EXPECT_TRUE(client.viewer.shows(server.world));
}

TEST(Rates, ComeUpToThePresentWhenTheWorldStandsStill) {
  VirtualServer server;
  VirtualClient& early = join_at(server, 4);
  server.world.emit(1);
  server.run(3);
  VirtualClient& late = join_at(server, 4);
  server.stream.stand_still();
  for (VirtualClient* client : {&early, &late}) {
    client->exchange();
    EXPECT_TRUE(client->viewer.shows(server.world));
  }
  EXPECT_EQ(early.viewer.last_event, 1);
  server.run(13);
  EXPECT_TRUE(early.viewer.shows(server.world));
}

TEST(Probe, DoesNotCostADismissedClientTheLastEvents) {
  VirtualServer server(500);
  VirtualClient& client = server.connect();
  client.send(say(R"({"hello": {"answersProbes": true}})"));
  server.run(3);
  ASSERT_EQ(client.viewer.frames, 0);
  client.connection.dismiss(make_close(pb::Close::LEFT, "kicked"));
  client.exchange();
  EXPECT_TRUE(client.viewer.shows(server.world));
}

TEST(Rates, ComeBackWithoutAKeyframeWhenTheLinkWidens) {
  for (const bool acknowledges : {true, false}) {
    VirtualServer server(50);
    VirtualClient& client = server.join();
    client.acknowledges = acknowledges;
    const std::size_t before = client.viewer.bytes_received;
    server.run(kSecond);
    client.bytes_a_tick = (client.viewer.bytes_received - before) / kSecond * 6 / 10;
    server.run(30 * kSecond);
    EXPECT_LT(client.viewer.frames, 20 * kSecond);

    const int keyframes = client.viewer.keyframes;
    EXPECT_LE(keyframes, 2);
    client.bytes_a_tick = VirtualClient::kUnlimited;
    server.run(70 * kSecond);
    EXPECT_EQ(client.viewer.spacing, 1);
    EXPECT_EQ(client.viewer.keyframes, keyframes);
    EXPECT_FALSE(client.connection.lags());
  }
}

TEST(Rates, SpareAThinLinkALoopOfKeyframesThatEachTakeSeconds) {
  for (const bool acknowledges : {true, false}) {
    VirtualServer server(2000);
    for (std::uint32_t id = 10; id <= 2000; ++id) server.world.sleep(BodyId{id});
    server.run(1);
    VirtualClient& client = server.connect();
    client.bytes_a_tick = 30;
    client.acknowledges = acknowledges;
    client.send(hello(pb::PACKED));
    server.run(60 * kSecond);
    EXPECT_LE(client.viewer.keyframes, 2);
    EXPECT_GT(client.viewer.tick, server.world.tick() - kSecond / 2);
  }
}

// It passes each frame at once until its bucket is empty, so a slowed rate shows nothing of it.
TEST(Pacer, TriesALinkThatLimitsOnlyTheAverageEverLessOften) {
  Pacer pacer(kSecond, 0, /*packed=*/false);
  pacer.expect_acknowledgements();
  std::deque<Tick> queue;
  double bucket = 0;
  int stale = 0;
  Tick now = 0;
  const auto run = [&](int seconds, double frames_a_tick) {
    for (const Tick end = now + Tick{kSecond} * seconds; now < end; ++now) {
      pacer.review(now);
      if (now % spacing_of(pacer.tier()) == 0) pacer.sent(queue.emplace_back(now), pacer.tier());
      bucket = std::min(bucket + frames_a_tick, 4.0);
      for (; !queue.empty() && bucket >= 1; queue.pop_front(), --bucket) {
        pacer.delivered(queue.front(), now);
      }
      stale += !queue.empty() && now - queue.front() > kSecond / 5;
    }
  };
  run(120, 0.3);
  stale = 0;
  run(300, 0.3);
  EXPECT_LT(stale, 300 * kSecond / 20);
  run(35, 2);
  EXPECT_EQ(pacer.tier(), 0);
}

TEST(Junctions, LeadFromAnyChainToAnyOtherWhateverTheWorldDoes) {
  for (const pb::Encoding encoding : {pb::PLAIN, pb::PACKED}) {
    std::mt19937 random(1);
    const auto one_in = [&](int n) { return random() % n == 0; };
    FakeWorld world(20);
    Stream stream(*world.first(), kSecond);
    struct Follower {
      Cursor cursor;
      Tier wanted = 0;
      Viewer viewer;
    };
    std::array<Follower, 6> followers;
    for (Follower& follower : followers) {
      follower.cursor.encoding = encoding;
      follower.viewer.welcome.emplace().set_encoding(encoding);
    }

    int switches = 0;
    for (int tick = 0; tick < 60 * kSecond; ++tick) {
      for (auto& [cursor, wanted, viewer] : followers) {
        Outbox outbox;
        if (cursor.needs_keyframe) stream.restart(wanted, cursor, outbox);
        if (one_in(100)) wanted = static_cast<Tier>(random() % 5);
        const Tier before = cursor.tier;
        stream.follow(wanted, cursor, outbox);
        switches += cursor.tier != before;
        std::array<std::string_view, Outbox::kMaxChunks> views;
        for (const std::string_view bytes : outbox.peek(views)) viewer.receive(bytes);
        ASSERT_GE(viewer.tick.value_or(0) + 16, world.tick());
        if (viewer.tick != world.tick()) continue;
        ASSERT_TRUE(viewer.shows(world));
        ASSERT_EQ(viewer.last_event, world.event_count());
      }
      const auto any_body = [&] {
        const auto index = static_cast<std::ptrdiff_t>(random() % world.bodies().size());
        return std::next(world.bodies().begin(), index)->first;
      };
      if (one_in(4) || world.bodies().size() < 5) world.spawn();
      if (one_in(4)) world.remove(any_body());
      if (one_in(9)) world.sleep(any_body());
      if (one_in(9)) world.teleport(any_body());
      if (one_in(9)) world.rename(any_body(), std::to_string(tick));
      if (one_in(2)) world.emit(2);
      stream.publish(*world.step());
    }
    EXPECT_GT(switches, 50);
    for (const Follower& follower : followers) EXPECT_EQ(follower.viewer.keyframes, 1);
  }
}

TEST(Junctions, JoinChainsThatHoldARotationWithOppositeSigns) {
  const auto turned = [](float angle) {
    return std::array{BodyState{.id = BodyId{1}, .rotation = glm::angleAxis(angle, Vec3(0, 1, 0))}};
  };
  PackedEncoder fast;
  PackedEncoder slow;
  PackedDecoder decoder;
  for (const float angle : {0.F, 2.F, 4.F}) decoder.decode(fast.encode(turned(angle), {}));
  for (const float angle : {0.F, 4.F}) slow.encode(turned(angle), {});  // The shorter way round.

  slow.forget_motion();
  decoder.forget_motion();
  const Quat seen = decoder.decode(slow.encode(turned(5), {})).states.at(0).rotation;
  EXPECT_NEAR(std::abs(glm::dot(seen, turned(5)[0].rotation)), 1, 1e-5);
}

TEST(Junctions, LeadBackFromCoarsePosesToExactOnesThoughNothingMoves) {
  const std::array still{BodyState{.id = BodyId{1},
                                   .position = {0.003, -1.002, 5},
                                   .rotation = glm::angleAxis(0.3F, Vec3(0, 1, 0))}};
  PackedEncoder fine;
  PackedEncoder coarse(kJunctionCoarseness);
  const BodyState exact = PackedDecoder().decode(fine.encode(still, {})).states.at(0);
  coarse.encode(still, {});
  PackedDecoder decoder;
  EXPECT_NE(decoder.decode(coarse.bare_keyframe()).states.at(0), exact);

  fine.forget_motion();
  decoder.forget_motion();
  EXPECT_EQ(decoder.decode(fine.encode({}, {})).states.at(0), exact);
}

TEST(Crowd, IsLetInOverSeveralTicksWhenItsWorldIsLarge) {
  VirtualServer server(1000);
  const VirtualClient& early = server.join(pb::PACKED);
  std::list<Connection> crowd;
  for (int i = 0; i < 1000; ++i)
    crowd.emplace_back(server.host, server.now).receive(hello(pb::PACKED));

  int ticks = 0;
  for (; !crowd.empty(); ++ticks) {
    std::size_t bytes = 0;
    crowd.remove_if([&](Connection& newcomer) {
      std::array<std::string_view, Outbox::kMaxChunks> views;
      std::size_t size = 0;
      for (const std::string_view part : newcomer.output(views)) size += part.size();
      if (size > 0) newcomer.wrote(size);
      bytes += size;
      return size > 1000;
    });
    ASSERT_LT(bytes, 1'200'000);
    ASSERT_LT(ticks, kSecond);
    server.run(1);
    ASSERT_TRUE(early.viewer.shows(server.world));
  }
  EXPECT_GT(ticks, 5);
}

TEST(Crowd, SharesOneCopyOfTheWorldWhenAThousandJoinAtOnce) {
  VirtualServer server(20);
  const VirtualClient& early = server.join(pb::PACKED);
  server.run(5);
  std::set<const void*> parts;
  for (int i = 0; i < 1000; ++i) {
    Connection& connection = server.connect().connection;
    connection.receive(hello(pb::PACKED));
    std::array<std::string_view, Outbox::kMaxChunks> views;
    const auto after_welcome = connection.output(views).subspan(1);
    for (const std::string_view part : after_welcome) parts.insert(part.data());
  }
  server.run(5);
  EXPECT_EQ(parts.size(), 2);  // The definitions and the keyframe.
  EXPECT_EQ(early.viewer.frames, 11);
}

}  // namespace
}  // namespace tickwire::test
