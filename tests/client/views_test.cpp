#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "proto/wire/vectors.hpp"
#include "tests/client/virtual_network.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using client::Body;
using Names = std::set<std::string>;

/// Without gravity, and with a view radius of 30 m.
std::string world_of(const std::string& bodies, const std::string& more = "") {
  return R"({"viewRadius": 30, "gravity": [0, 0, 0], "prefabs": {
    "ball": {"shape": {"sphere": {"radius": 0.5}}}}, "bodies": [)" +
         bodies + "]" + more + "}";
}

std::string ball(const std::string& name, double x, const std::string& more = "") {
  return fmt::format(R"({{"name": "{}", "prefab": "ball", "position": [{}, 0, 0]{}}})", name, x,
                     more);
}

/// A ball every 4 m along x, from 0.
std::string row(int count) {
  std::string bodies = ball("0", 0);
  for (int i = 1; i < count; ++i) bodies += "," + ball(std::to_string(4 * i), 4 * i);
  return bodies;
}

Names names(const Client& client) {
  Names all;
  for (const auto& [id, body] : client.world().bodies()) all.insert(body.name());
  return all;
}

class Views : public testing::TestWithParam<pb::Encoding> {};
INSTANTIATE_TEST_SUITE_P(Encodings, Views, testing::Values(pb::PLAIN, pb::PACKED),
                         [](const auto& test) { return pb::Encoding_Name(test.param); });

TEST_P(Views, ShowAPassingBodyOnceAndOnItsTruePathAtEveryRate) {
  for (const std::uint32_t rate : {0, 15}) {
    VirtualNetwork network(world_of(ball("comet", -150, R"(, "velocity": [30, 0, 0])")));
    Client client({.encoding = GetParam(), .max_rate = rate}, network);
    int entries = 0;
    int exits = 0;
    network.run(10s, 144, [&] {
      client.update();
      const client::Replica& world = client.world();
      if (!world.ready()) return;
      entries += static_cast<int>(world.defined().size());
      exits += static_cast<int>(world.out_of_view().size());
      ASSERT_EQ(world.removed().size(), world.out_of_view().size());
      const double x = -150 + world.render_tick() / 2;
      const Body* comet = world.find("comet");
      if (comet == nullptr) {
        ASSERT_GT(std::abs(x), 28);
      } else if (comet->from.position == comet->state.position) {
        ASSERT_LT(x, -28) << "it stood still in the view";
        ASSERT_NEAR(comet->pose.position.x, -150 + world.to_tick() / 2.0, 0.01);
      } else {
        ASSERT_NEAR(comet->pose.position.x, x, 0.01);
      }
    });
    EXPECT_EQ(entries, 1);
    EXPECT_EQ(exits, 1);
  }
}

TEST_P(Views, TellRemovalFromLeavingAlsoAcrossAStall) {
  for (const Seconds stall : {0s, 2s}) {
    VirtualNetwork network(
        world_of(ball("doomed", 1) + "," + ball("rover", 3) + "," + ball("stays", 5)),
        {.stall = stall, .stall_every = 3s});
    Client client({.encoding = GetParam()}, network);
    network.run(2800ms, client);
    network.command(R"({"remove": {"name": "doomed"}})");
    network.command(R"({"teleport": {"name": "rover", "position": [500, 0, 0]}})");
    std::vector<BodyId> removed;
    std::vector<BodyId> left;
    network.run(1s, 60, [&] {
      client.update();
      std::ranges::copy(client.world().removed(), std::back_inserter(removed));
      std::ranges::copy(client.world().out_of_view(), std::back_inserter(left));
    });
    EXPECT_EQ(removed, (std::vector{BodyId{1}, BodyId{2}}));
    EXPECT_EQ(left, std::vector{BodyId{2}});
    EXPECT_EQ(names(client), Names{"stays"});
    EXPECT_EQ(network.counts().resyncs, stall > 0s ? 1 : 0);
  }
}

TEST(View, DoesNotFlickerWhenTheCameraOrABodyWaversAnywhere) {
  VirtualNetwork network(world_of(row(30)));
  Client client({}, network);
  network.run(200ms, client);
  const auto changes_while_wavering = [&](const std::function<void(float)>& move, float x) {
    std::size_t changes = 0;
    for (int swing = 0; swing < 4; ++swing) {
      move(x + (swing % 2 == 0 ? 0.F : 2.F));
      network.run(250ms, 30, [&] {
        client.update();
        if (swing < 2) return;
        changes += client.world().defined().size() + client.world().removed().size();
      });
    }
    return changes;
  };
  const auto pan = [&](float x) { client.set_camera({x, 0, 0}); };
  const auto carry = [&](float x) {
    network.command(fmt::format(R"({{"teleport": {{"name": "0", "position": [{}, 3, 0]}}}})", x));
  };
  for (float x = 22; x >= 0; --x) EXPECT_EQ(changes_while_wavering(pan, x), 0) << x;
  for (float x = 44; x < 56; ++x) EXPECT_EQ(changes_while_wavering(carry, x), 0) << x;
  EXPECT_FALSE(names(client).contains("0"));
}

TEST(View, HoldsLargeBodiesByTheirNearestPartAndThoseAlwaysVisible) {
  VirtualNetwork network(world_of(R"(
    {"name": "wall", "motion": "static", "shape": {"box": {"size": [1, 5, 2000]}},
     "position": [1020, 0, 0], "rotation": [0, 0.7071068, 0, 0.7071068]},
    {"name": "land", "motion": "static", "position": [-500, -9, 0],
     "shape": {"heightfield": {"columns": 2, "rows": 2, "spacing": 990, "heights": [0, 1, 0, 1]}}},
    {"name": "roof", "motion": "static", "position": [0, 5000, 0],
     "shape": {"mesh": {"vertices": [0, -4990, 0, 1, -4990, 0, 0, -4990, 1], "indices": [0, 1, 2]}}},)" +
                                  ball("sun", -9000, R"(, "alwaysVisible": true)") + "," +
                                  ball("moon", 9000)));
  Client client({}, network);
  network.run(300ms, client);
  EXPECT_EQ(names(client), (Names{"wall", "land", "roof", "sun"}));

  client.set_camera({2040, 0, 0});
  network.command(R"({"set": {"name": "moon", "alwaysVisible": true}})");
  network.command(R"({"set": {"name": "sun", "alwaysVisible": false}})");
  network.run(300ms, client);
  EXPECT_EQ(names(client), (Names{"wall", "moon"}));
}

TEST(View, FollowsTheAvatarAndNeverExceedsTheScenesRadius) {
  VirtualNetwork network(
      world_of(ball("home", 10) + "," + ball("abroad", 510), R"(, "avatar": "ball")"));
  Client player({.role = pb::PLAYER, .camera = {500, 0, 0}, .view_radius = 1000}, network);
  Client short_sighted({.view_radius = 2}, network);
  player.set_camera({501, 0, 0});
  network.run(300ms, player);
  short_sighted.update();
  EXPECT_EQ(player.status().welcome->view_radius(), 30);
  EXPECT_EQ(short_sighted.status().welcome->view_radius(), 2);
  EXPECT_EQ(names(player), (Names{"", "home"}));

  network.command(R"({"teleport": {"id": 3, "position": [500, 0, 0]}})");
  network.run(300ms, 200, [&] {
    player.update();
    ASSERT_NE(player.avatar(), nullptr);
    ASSERT_EQ(player.world().find("abroad") != nullptr, player.avatar()->state.position.x > 400);
  });
  EXPECT_EQ(names(player), (Names{"", "abroad"}));
}

TEST(Avatar, IsNeverMissingFromThePictureThroughARespawn) {
  VirtualNetwork network(world_of(ball("home", 10), R"(, "avatar": "ball")"),
                         {.delay = 50ms, .jitter = 40ms});
  Client player({.role = pb::PLAYER, .interpolation = client::Interpolation::kBuffered}, network);
  network.run(2s, player);
  const BodyId first = player.avatar()->id;
  network.command(R"({"respawn": {"player": 1}})");
  network.run(1s, 200, [&] {
    player.update();
    ASSERT_NE(player.avatar(), nullptr);
  });
  EXPECT_NE(player.avatar()->id, first);
}

TEST(View, GetsTheEventsAndValuesOfWhatItHolds) {
  const auto crash = [](const std::string& name, double x) {
    return ball(name, x, R"(, "reportContacts": true)") + "," +
           ball(name + "'s foe", x - 3, R"(, "velocity": [4, 0, 0])");
  };
  VirtualNetwork network(world_of(crash("near", 0) + "," + crash("far", 500)));
  Client client({}, network);
  network.run(100ms, client);
  network.command(R"({"setState": {"body": {"name": "near"}, "values": {"hp": 1}}})");
  network.command(R"({"setState": {"body": {"name": "far"}, "values": {"hp": 2}}})");
  network.command(R"({"setState": {"values": {"score": 3}}})");
  Names touched;
  network.run(1s, 60, [&] {
    client.update();
    for (const pb::Event& event : client.world().events()) {
      if (event.has_contact_begin()) touched.insert(event.contact_begin().a().name());
    }
  });
  const GameState& game = client.world().game();
  EXPECT_EQ(touched, Names{"near"});
  EXPECT_EQ(game.values().at("score").number_value(), 3);
  EXPECT_EQ(game.values(BodyId{1}).at("hp").number_value(), 1);
  EXPECT_TRUE(game.values(BodyId{3}).empty());

  client.set_camera({500, 0, 0});
  network.run(300ms, client);
  EXPECT_TRUE(game.values(BodyId{1}).empty());
  EXPECT_EQ(game.values(BodyId{3}).at("hp").number_value(), 2);
}

TEST(View, ComesBackWhereItWasAfterALostLink) {
  VirtualNetwork network(world_of(ball("home", 0) + "," + ball("abroad", 500)));
  Client client({}, network);
  network.run(200ms, client);
  client.set_camera({500, 0, 0});
  network.run(300ms, client);
  network.cut_links();
  network.run(5s, 60, [&] {
    client.update();
    ASSERT_EQ(names(client), Names{"abroad"});
  });
  EXPECT_EQ(network.dials, 2);
  EXPECT_FALSE(client.status().reconnecting);
}

TEST(View, CostsTheSameBytesHoweverMuchHappensElsewhere) {
  const auto bytes_with = [](int far_bodies) {
    std::string bodies = ball("near", 0, R"(, "velocity": [1, 0, 0])");
    for (int i = 0; i < far_bodies; ++i) {
      bodies += "," + ball(std::to_string(i), 200 + 2 * i, R"(, "velocity": [0, 1, 0])");
    }
    VirtualNetwork network(world_of(bodies));
    Client client({}, network);
    Client other({.camera = {300, 0, 0}}, network);
    network.run(1s, client);
    const std::uint64_t before = client.status().bytes_received;
    network.run(2s, client);
    return client.status().bytes_received - before;
  };
  EXPECT_EQ(bytes_with(300), bytes_with(0));
}

TEST(View, MovesTenTimesASecondHoweverOftenItIsAskedTo) {
  VirtualNetwork network(world_of(ball("home", 0) + "," + ball("abroad", 500)));
  Client client({.name = "restless"}, network);
  network.run(200ms, client);
  std::size_t entries = 0;
  network.run(2s, 500, [&] {
    pb::ClientMessage message;
    const float x = client.world().find("home") != nullptr ? 500 : 0;
    assign(message.mutable_camera()->mutable_position(), Vec3(x, 0, 0));
    network.inject("restless", framed(message));
    client.update();
    entries += client.world().defined().size();
  });
  EXPECT_GE(entries, 15);
  EXPECT_LE(entries, 20);
}

TEST(View, RefusesACameraThatIsNowhere) {
  VirtualNetwork network(world_of(ball("home", 0)));
  Client early({.camera = {NAN, 0, 0}}, network);
  Client late({.name = "late"}, network);
  Client careless({}, network);
  network.pass(100ms);
  pb::ClientMessage message;
  assign(message.mutable_camera()->mutable_position(), Vec3(0, INFINITY, 0));
  network.inject("late", framed(message));
  careless.set_camera({0, NAN, 0});
  Client distant({.camera = {3e38, -3e38, 0}}, network);
  for (Client* client : {&early, &late, &careless, &distant}) network.run(200ms, *client);
  EXPECT_EQ(early.status().closed.value().code(), pb::Close::BAD_MESSAGE);
  EXPECT_EQ(late.status().closed.value().code(), pb::Close::BAD_MESSAGE);
  EXPECT_EQ(names(careless), Names{"home"});
  EXPECT_FALSE(careless.status().closed);
  EXPECT_TRUE(distant.world().ready() && names(distant).empty());
}

}  // namespace
}  // namespace tickwire::test
