#include "stream/connection/connection.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "tests/stream/virtual_server.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void expect_closed(const VirtualClient& client, pb::Close::Code code, const std::string& words) {
  const pb::Close close = client.viewer.close.value_or(pb::Close());
  EXPECT_EQ(close.code(), code) << words;
  EXPECT_THAT(close.reason(), HasSubstr(words));
}

TEST(Connection, WelcomesWithTheEpochAndTheTick) {
  VirtualServer server;
  server.run(7);
  const auto welcome = server.join(pb::PACKED, pb::PLAYER).viewer.welcome.value_or(pb::Welcome());
  EXPECT_EQ(welcome.ShortDebugString(),
            "version: 1 epoch: 42 tick_rate: 60 role: PLAYER encoding: PACKED tick: 7 player: 1");
}

TEST(Connection, WelcomesWithTheTroubleOfAnUnhealthyServer) {
  VirtualServer server;
  server.host.trouble = [] { return "hung"; };
  EXPECT_EQ(server.join().viewer.welcome.value_or(pb::Welcome()).trouble(), "hung");
}

TEST(Connection, ClosesOnBadInputWithAReasonAndCarriesOnForOthers) {
  const std::string player = hello(pb::PLAIN, pb::PLAYER);
  const std::vector<std::tuple<std::string, pb::Close::Code, std::string>> cases = {
      {hello(pb::PLAIN, pb::SPECTATOR, "", 9), pb::Close::WRONG_VERSION, "1, and the client 9"},
      {hello(pb::PLAIN, pb::Role{3}), pb::Close::BAD_MESSAGE, "no role 3"},
      {hello(pb::Encoding{3}), pb::Close::BAD_MESSAGE, "no encoding 3"},
      {hello(pb::PLAIN, pb::ADMIN), pb::Close::UNAUTHORIZED, "needs the admin token"},
      {hello(pb::PLAIN, pb::ADMIN, "secre"), pb::Close::UNAUTHORIZED, "token is wrong"},
      {hello(pb::PLAIN, pb::ADMIN, "secretsecret"), pb::Close::UNAUTHORIZED, "token is wrong"},
      {ping(1), pb::Close::BAD_MESSAGE, "hello must come first"},
      {hello() + hello(), pb::Close::BAD_MESSAGE, "only once"},
      {"\x02\xFF\xFF", pb::Close::BAD_MESSAGE, "could not be parsed"},
      {hello() + spawn_request(1, std::string(5000, 'x')), pb::Close::TOO_LARGE, "4096 bytes"},
      {hello() + input(), pb::Close::UNAUTHORIZED, "join as a player"},
      {hello() + say(R"({"message": {"type": "hi"}})"), pb::Close::UNAUTHORIZED, "as a player"},
      {hello(pb::PLAIN, pb::ADMIN, kToken) + input(), pb::Close::UNAUTHORIZED, "set `play`"},
      {say(R"({"hello": {"name": "a\u001b"}})"), pb::Close::BAD_MESSAGE, "control characters"},
      {player + input(NAN), pb::Close::BAD_MESSAGE, "finite numbers"},
      {hello() + ack(9999), pb::Close::BAD_MESSAGE, "tick 9999 has not been sent"},
  };
  VirtualServer server;
  const VirtualClient& bystander = server.join();
  for (const auto& [bytes, code, words] : cases) {
    VirtualClient& client = server.connect();
    client.send(bytes);
    server.run(1);
    expect_closed(client, code, words);
  }
  EXPECT_TRUE(bystander.viewer.shows(server.world));
}

TEST(Connection, LetsNoAdminInWhenTheServerHasNoToken) {
  VirtualServer server;
  server.host.admin_token.reset();
  VirtualClient& client = server.connect();
  client.send(hello(pb::PLAIN, pb::ADMIN, ""));
  expect_closed(client, pb::Close::UNAUTHORIZED, "TICKWIRE_ADMIN_TOKEN");
}

TEST(Connection, ReadsAlikeAByteAtATimeAndAllAtOnce) {
  const std::string bytes =
      say(R"({"hello": {"role": "ADMIN", "token": "secret", "play": true}})") + ping(1) + input() +
      spawn_request(7, std::string(5000, 'x')) + ping(2);
  for (const std::size_t size : {std::size_t{1}, bytes.size()}) {
    VirtualServer server;
    VirtualClient& client = server.connect();
    for (std::size_t at = 0; at < bytes.size(); at += size) client.send(bytes.substr(at, size));
    EXPECT_THAT(client.viewer.pongs, ElementsAre(1, 2));
    EXPECT_EQ(server.host.counts.inputs, 1);
    ASSERT_EQ(server.host.requests.size(), 1);
    EXPECT_EQ(server.host.requests.front().command().spawn().name().size(), 5000);
  }
}

TEST(Connection, SkipsMessagesThatItDoesNotKnow) {
  VirtualServer server;
  VirtualClient& client = server.join();
  client.send("\x03\x7A\x01x" + ping(5));
  EXPECT_THAT(client.viewer.pongs, ElementsAre(5));
}

TEST(Connection, AnswersACommandFromAnyoneButAnAdminWithAnError) {
  VirtualServer server;
  VirtualClient& player = server.join(pb::PLAIN, pb::PLAYER);
  player.send(spawn_request(3));
  EXPECT_TRUE(server.host.requests.empty());
  ASSERT_EQ(player.viewer.replies.size(), 1);
  EXPECT_EQ(player.viewer.replies[0].id(), 3);
  EXPECT_THAT(player.viewer.replies[0].result().error(), HasSubstr("admin role"));
}

TEST(Connection, SendsNoFramesToAClientThatOnlyAsks) {
  VirtualServer server;
  const VirtualClient& client = server.join(pb::NO_FRAMES);
  const std::size_t welcome_size = client.viewer.bytes_received;
  server.world.emit(1);
  server.run(90 * kSecond);
  EXPECT_EQ(client.viewer.bytes_received, welcome_size);
  EXPECT_EQ(server.host.counts.viewers, 0);
}

TEST(Connection, ReadsNothingWhileRequestsWait) {
  VirtualServer server;
  VirtualClient& admin = server.join(pb::NO_FRAMES, pb::ADMIN);
  server.host.takes_requests = false;
  admin.send(spawn_request(1));
  EXPECT_EQ(admin.connection.read_allowance(), 0);
  server.host.takes_requests = true;
  admin.exchange();
  EXPECT_GT(admin.connection.read_allowance(), 0);
}

TEST(Connection, SlowsAClientThatSendsTooMuchButNotOneThatPlays) {
  VirtualServer server;
  VirtualClient& player = server.join(pb::PLAIN, pb::PLAYER);
  VirtualClient& chatty = server.join();
  std::size_t empty_messages = 0;
  for (int i = 0; i < 10 * kSecond; ++i) {
    for (int frame = 0; frame < 16; ++frame) player.send(input());  // Nearly 1,000 a second.
    ASSERT_GT(player.connection.read_allowance(), 0);
    empty_messages += chatty.connection.read_allowance();
    chatty.send(std::string(chatty.connection.read_allowance(), '\0'));
    server.run(1);
  }
  EXPECT_LT(empty_messages, 70'000);
  EXPECT_TRUE(chatty.viewer.shows(server.world));
}

TEST(Connection, ClosesAClientThatAsksWithoutReading) {
  VirtualServer server;
  VirtualClient& client = server.join();
  client.bytes_a_tick = 0;
  for (int i = 0; i < 50'000; ++i) client.send(ping(i));
  client.bytes_a_tick = VirtualClient::kUnlimited;
  client.exchange();
  expect_closed(client, pb::Close::TOO_SLOW, "without reading");
}

TEST(Connection, GivesAHelloTenSecondsAndTheCloseTwo) {
  VirtualServer server;
  VirtualClient& client = server.connect();
  server.run(9 * kSecond);
  client.send(hello().substr(0, 2));
  EXPECT_FALSE(client.viewer.close);
  server.run(1 * kSecond);
  expect_closed(client, pb::Close::TIMED_OUT, "10 s");
  EXPECT_FALSE(client.connection.finished());
  server.run(3 * kSecond);
  EXPECT_TRUE(client.connection.finished());
}

TEST(Connection, LagsWhileItsSocketIsFullOrItsAcknowledgementsAreLate) {
  VirtualServer server;
  const VirtualClient& healthy = server.join();
  VirtualClient& full = server.join();
  VirtualClient& silent = server.join();
  server.run(1);
  silent.send(ack(1));
  full.bytes_a_tick = 0;
  server.run(3 * kSecond);
  EXPECT_FALSE(healthy.connection.lags());
  EXPECT_TRUE(full.connection.lags() && silent.connection.lags());
  full.bytes_a_tick = VirtualClient::kUnlimited;
  silent.acknowledges = true;
  server.run(kSecond);
  EXPECT_FALSE(full.connection.lags() || silent.connection.lags());
}

TEST(Connection, TakesALinkForDeadAfterTenSecondsThatTheServerWasRunning) {
  VirtualServer server;
  const VirtualClient& never_speaks = server.join();
  VirtualClient& dead = server.join();
  server.run(1);
  dead.send(ack(1));
  server.run(2 * kSecond);
  server.now += std::chrono::minutes(2);
  server.run(8 * kSecond);
  EXPECT_FALSE(dead.viewer.close);
  server.run(2 * kSecond);
  expect_closed(dead, pb::Close::TOO_SLOW, "nothing has come from the client for 10 s");
  EXPECT_FALSE(never_speaks.viewer.close);
}

TEST(Connection, ClosesAfterAMinuteOfStall) {
  VirtualServer server;
  VirtualClient& full = server.join();
  VirtualClient& silent = server.join();
  server.run(1);
  silent.send(ack(1));
  full.bytes_a_tick = 0;
  for (int second = 0; second < 59; ++second) {
    server.run(kSecond);
    full.connection.receive(ping(1));  // Talking is no excuse for not reading.
    silent.connection.receive(ack(1));
  }
  EXPECT_FALSE(full.connection.close_reason() || silent.connection.close_reason());
  server.run(4 * kSecond);
  expect_closed(silent, pb::Close::TOO_SLOW, "acknowledged nothing for 60 s");
  EXPECT_TRUE(full.connection.close_reason());
  server.run(61 * kSecond);
  EXPECT_TRUE(full.connection.finished());
}

}  // namespace
}  // namespace tickwire::test
