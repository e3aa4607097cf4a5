#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/client/link_trials.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

/// A paddle that stirs boxes and balls for ever.
std::string mixer(int bodies) {
  std::string scene = R"({"bodies": [
    {"motion": "static", "shape": {"box": {"size": [10, 1, 10]}}, "position": [0, -0.5, 0]},
    {"motion": "static", "shape": {"box": {"size": [1, 8, 10]}}, "position": [4.5, 4, 0]},
    {"motion": "static", "shape": {"box": {"size": [1, 8, 10]}}, "position": [-4.5, 4, 0]},
    {"motion": "static", "shape": {"box": {"size": [10, 8, 1]}}, "position": [0, 4, 4.5]},
    {"motion": "static", "shape": {"box": {"size": [10, 8, 1]}}, "position": [0, 4, -4.5]},
    {"motion": "kinematic", "shape": {"box": {"size": [6.4, 0.4, 0.3]}}, "position": [0, 0.21, 0],
     "angularVelocity": [0, 0.75, 0]})";
  for (int i = 0; i < bodies; ++i) {
    scene += fmt::format(
        R"(, {{"shape": {{{}}}, "position": [{}, {}, {}], "canSleep": false}})",
        i % 2 == 0 ? R"("box": {"size": [0.5, 0.5, 0.5]})" : R"("sphere": {"radius": 0.25})",
        i % 8 * 0.8 - 2.8, 1 + i / 64, i / 8 % 8 * 0.8 - 2.8);
  }
  return scene + "]}";
}

struct Seen {
  double age_p99 = 0;  // Of the picture, in seconds.
  double snapshots_a_second = 0;
  double bytes_a_second = 0;
};

Seen watch(VirtualNetwork& network, Client& client, Seconds time) {
  const std::uint64_t bytes_before = client.status().bytes_received;
  std::vector<double> ages;
  int snapshots = 0;
  Tick newest = 0;
  network.run(time, 120, [&] {
    client.update();
    if (!client.world().ready()) return;
    const auto now = static_cast<double>(network.room().snapshot()->tick);
    ages.push_back((now - client.world().render_tick()) / 60);
    snapshots += std::exchange(newest, client.world().to_tick()) != client.world().to_tick();
  });
  std::ranges::sort(ages);
  return {ages[ages.size() * 99 / 100], snapshots / time.count(),
          static_cast<double>(client.status().bytes_received - bytes_before) / time.count()};
}

class ThinLink : public testing::TestWithParam<pb::Encoding> {};
INSTANTIATE_TEST_SUITE_P(Encodings, ThinLink, testing::Values(pb::PLAIN, pb::PACKED),
                         [](const auto& test) { return pb::Encoding_Name(test.param); });

TEST_P(ThinLink, StaysFreshOnSixtyPercentOfTheBandwidth) {
  VirtualNetwork network(mixer(100));
  const double full = full_bandwidth(network, GetParam());
  network.set_link({.delay = 50ms, .jitter = 20ms, .bytes_per_second = 0.6 * full});
  Client client({.encoding = GetParam()}, network);
  const Seen first = watch(network, client, 20s);
  EXPECT_LT(first.age_p99, 0.5);

  const Seen seen = watch(network, client, 80s);
  EXPECT_LT(seen.age_p99, 0.5);
  EXPECT_GT(seen.snapshots_a_second, 7);
  EXPECT_EQ(network.counts().resyncs, 0);
  EXPECT_EQ(network.dials, 2);

  network.change_link("", {.delay = 50ms, .jitter = 20ms});
  EXPECT_LT(time_to_full_rate(network, client), 10s);
}

TEST_P(ThinLink, IsFollowedAsItNarrowsLengthensAndWidens) {
  VirtualNetwork network(mixer(50));
  const double full = full_bandwidth(network, GetParam());
  network.set_link({.delay = 20ms});
  Client client({.encoding = GetParam()}, network);
  network.run(3s, client);
  for (const double share : {0.5, 0.9, 0.7}) {
    network.change_link("", {.delay = 20ms, .bytes_per_second = share * full});
    network.run(8s, client);
    EXPECT_LT(watch(network, client, 10s).age_p99, 0.5) << share;
    network.change_link("", {.delay = 120ms, .bytes_per_second = share * full});
    network.run(4s, client);
    network.change_link("", {.delay = 120ms});
    EXPECT_LT(time_to_full_rate(network, client), 10s) << share;
    EXPECT_GT(snapshots_a_second(network, client, 5s), 59) << share;
  }
}

TEST(LongLink, HasTheFullRateWithinFiveSecondsOfAnyChangeOfDelay) {
  for (const pb::Role role : {pb::SPECTATOR, pb::PLAYER}) {
    for (const Seconds jitter : {0ms, 20ms}) {
      VirtualNetwork network(mixer(2));
      Client client({.role = role}, network);
      client.set_input({});
      network.run(2s, client);
      for (const Seconds delay : {130ms, 190ms, 20ms, 70ms, 400ms, 500ms, 0ms}) {
        network.change_link("", {.delay = delay, .jitter = jitter});
        network.run(5s, client);
        EXPECT_GT(snapshots_a_second(network, client, 4s), 59) << role << " " << delay.count();
      }
    }
  }
}

TEST(LossyLink, AddsLittleToTheTimeFromInputToSnapshot) {
  VirtualNetwork network(mixer(2));
  const Seconds clean = median_input_delay(network, {.delay = 40ms}, 20s);
  EXPECT_LT(median_input_delay(network, {.delay = 40ms, .loss = 0.01}, 60s), clean + 25ms);
}

TEST(LossyLink, KeepsTheFullRate) {
  for (const pb::Role role : {pb::SPECTATOR, pb::PLAYER}) {
    VirtualNetwork network(mixer(2), {.delay = 40ms, .loss = 0.05});
    Client client({.role = role}, network);
    client.set_input({});
    network.run(2s, client);
    EXPECT_GT(snapshots_a_second(network, client, 60s), 59) << role;
  }
}

TEST(ThinView, StaysFreshOnSixtyPercentOfTheBandwidth) {
  VirtualNetwork network(mixer(100).insert(1, R"("viewRadius": 6, )"));
  const double full = full_bandwidth(network, pb::PACKED);
  network.set_link({.delay = 50ms, .jitter = 20ms, .bytes_per_second = 0.6 * full});
  Client client({}, network);
  EXPECT_LT(watch(network, client, 40s).age_p99, 0.5);
  EXPECT_EQ(network.counts().resyncs, 0);
}

TEST(CoarseLink, EndsOnExactRestingPoses) {
  std::string scene = mixer(100);
  scene.insert(scene.size() - 2, R"(, {"name": "die", "shape": {"box": {"size": [0.2, 0.2, 0.2]}},
                                      "position": [4.5123, 9, 0.0456]})");
  VirtualNetwork network(scene, {.delay = 20ms, .bytes_per_second = 3000});
  Client thin({}, network);
  network.set_link({});
  Client fat({}, network);
  network.run(3s, thin);
  network.command(
      R"({"setVelocity": {"name": "die", "velocity": [0, 2, 0.3], "angularVelocity": [0, 3, 0]}})");
  network.run(4s, thin);
  fat.update();

  EXPECT_GE(thin.world().to_tick() - thin.world().from_tick(), 4);
  EXPECT_TRUE(thin.world().find("die")->state.asleep);
  EXPECT_EQ(thin.world().find("die")->state, fat.world().find("die")->state);
}

TEST(FatLink, StartsALargeWorldAtTheFullRate) {
  VirtualNetwork network(mixer(200), {.delay = 150ms, .jitter = 40ms});
  Client client({}, network);
  network.run(1s, client);
  EXPECT_EQ(client.world().to_tick() - client.world().from_tick(), 1);
}

TEST(FatLink, KeepsTheFullRateThroughDelayJitterAndStalls) {
  for (const cli::LinkConditions& link : {cli::LinkConditions{.delay = 150ms, .jitter = 40ms},
                                          {.delay = 100ms, .jitter = 80ms},
                                          {.delay = 50ms, .stall = 1s}}) {
    VirtualNetwork network(mixer(10), link);
    Client client({}, network);
    network.run(1s, client);
    for (int i = 0; i < 40; ++i) {
      network.run(1s, client);
      if (i % 10 == 8) continue;  // The stall.
      EXPECT_LE(client.world().to_tick() - client.world().from_tick(), 1) << "second " << i;
    }
  }
}

TEST(SharedShapes, ReachTheClientOnceAndStaySharedThere) {
  std::string points = "0, 1, 0";
  for (int i = 0; i < 200; ++i) points += fmt::format(", {}, 0, {}", std::cos(i), std::sin(i));
  std::string scene =
      R"({"prefabs": {"rock": {"motion": "static", "shape": {"hull": {"points": [)" + points +
      R"(]}}}}, "bodies": [{"name": "first", "prefab": "rock"})";
  for (int i = 1; i < 100; ++i) {
    scene += fmt::format(R"(, {{"prefab": "rock", "position": [{}, 0, 0]}})", 3 * i);
  }
  VirtualNetwork network(scene + "]}");
  Client client({}, network);
  network.run(200ms, client);
  network.command(R"({"spawn": {"name": "late", "prefab": "rock", "position": [0, 9, 0]}})");
  network.run(200ms, client);

  const pb::Shape& shape = client.world().find("first")->definition->shape();
  EXPECT_EQ(shape.hull().points_size(), 603);
  EXPECT_EQ(client.world().bodies().size(), 101);
  for (const auto& [id, body] : client.world().bodies()) {
    EXPECT_EQ(&body.definition->shape(), &shape);
    EXPECT_EQ(body.definition->prefab(), "rock");
  }
  EXPECT_LT(client.status().bytes_received, 4 * shape.ByteSizeLong());
}

}  // namespace
}  // namespace tickwire::test
