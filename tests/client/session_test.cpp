#include "tickwire/session.hpp"

#include <gtest/gtest.h>

#include "proto/json/json.hpp"
#include "tickwire/address.hpp"

namespace tickwire::client {
namespace {

using namespace std::chrono_literals;

class Talking : public testing::Test {
 protected:
  void hear_bytes(std::string_view bytes) {
    while (session.next(bytes, now) != nullptr) {
    }
  }

  void hear(std::string_view json) {
    pb::ServerMessage message;
    read_json(json, message);
    hear_bytes(framed(message));
  }

  void join() {
    hear(R"({"welcome":{"tickRate":60}})");
    session.expire(now);  // The first ping goes out.
    hear(R"({"frame":{"tick":10,"keyframe":true}})");
    session.outgoing().clear();
  }

  std::string said() {
    const std::string all = std::exchange(session.outgoing(), {});
    std::string_view bytes = all;
    std::string json;
    pb::ClientMessage message;
    for (MessageReader reader(1000); const auto encoded = reader.next(bytes);) {
      EXPECT_TRUE(message.ParseFromString(std::string(*encoded)));
      json += to_json(message);
    }
    return json;
  }

  static std::string why_closed(const std::function<void()>& action) {
    try {
      action();
    } catch (const Closed& closed) {
      return closed.what();
    }
    return "still open";
  }

  TimePoint now;
  Session session{{}, now};
};

TEST_F(Talking, AcknowledgesTheNewestFrameAloneOnlyAfterAWhile) {
  join();
  hear(R"({"frame":{}})");
  session.expire(now + 100ms);
  EXPECT_EQ(said(), "");
  session.expire(now + 250ms - Session::kExpireInterval);
  EXPECT_EQ(said(), R"({"ack":11})");
  session.expire(now + 900ms);
  EXPECT_EQ(said(), "");
}

TEST_F(Talking, AcknowledgesAFrameOfASlowerRateAtOnce) {
  join();
  hear(R"({"frame":{"tick":14}})");
  session.expire(now);
  EXPECT_EQ(said(), R"({"ack":14})");
}

TEST_F(Talking, AnAcknowledgementRidesOnInput) {
  join();
  pb::ClientMessage message;
  message.mutable_input()->set_sequence(1);
  session.send(message);
  session.expire(now + 900ms);
  EXPECT_EQ(said(), R"({"input":{"sequence":1},"ack":10})");
}

TEST_F(Talking, GivesUpOnASilentServer) {
  session = Session({.reconnect_for = {}}, now);
  join();
  const auto wait = [&](Clock::duration time) {
    for (const TimePoint end = now + time; now < end;) session.expire(now += 100ms);
  };
  EXPECT_EQ(why_closed([&] { wait(9s); }), "still open");
  EXPECT_EQ(why_closed([&] { wait(2s); }), "the server has not answered for 10 s");
}

TEST_F(Talking, GivesUpSoonerIfItCanReconnect) {
  join();
  const auto wait = [&] {
    for (const TimePoint end = now + 4s; now < end;) session.expire(now += 100ms);
  };
  EXPECT_EQ(why_closed(wait), "the server has not answered for 3 s");
}

TEST_F(Talking, DoesNotBlameTheServerForItsOwnPause) {
  join();
  EXPECT_EQ(why_closed([&] { session.expire(now + 1h); }), "still open");
}

TEST_F(Talking, PassesOnTheServersReasonWithoutItsControlCharacters) {
  EXPECT_EQ(why_closed([&] { hear(R"({"close":{"reason":"full\u001b[2J\u009b é"}})"); }),
            "the server closed the connection: full?[2J? é");
}

TEST_F(Talking, TellsAnotherProtocolApart) {
  const std::string http = "HTTP/1.1 400 Bad Request\r\n" + std::string(100, ' ');
  EXPECT_EQ(why_closed([&] { hear_bytes(http); }), "what answered is not a Tickwire game port");
}

TEST_F(Talking, RefusesTicksThatGoBack) {
  join();
  EXPECT_EQ(why_closed([&] { hear(R"({"frame":{"tick":9}})"); }),
            "the server's ticks went backwards");
}

TEST_F(Talking, SkipsAMessageOfAKindThatItDoesNotKnow) {
  join();
  EXPECT_EQ(why_closed([&] { hear_bytes("\x04\xA2\x06\x01x"); }), "still open");
}

TEST(Address, ReadsEveryUsualForm) {
  EXPECT_EQ(Address::parse("example.org:80").text(), "example.org:80");
  EXPECT_EQ(Address::parse("example.org").text(), "example.org:7777");
  EXPECT_EQ(Address::parse(":9").text(), "127.0.0.1:9");
  EXPECT_EQ(Address::parse("9000").text(), "127.0.0.1:9000");
  EXPECT_EQ(Address::parse("[::1]:9").host, "::1");
  for (const char* bad : {"", "a:", "a:0", "a:65536", "a:1x", "::1", "[::1", "http://a:1", "a b"}) {
    EXPECT_THROW(Address::parse(bad), InputError) << bad;
  }
}

TEST(Address, IsLoopbackOnlyWhenThatNeedsNoLookUp) {
  for (const char* local : {"localhost", "127.0.0.1", "127.9.9.9:1", "[::1]"}) {
    EXPECT_TRUE(Address::parse(local).is_loopback()) << local;
  }
  for (const char* other : {"127.example.org", "localhost.example.org", "192.0.2.1"}) {
    EXPECT_FALSE(Address::parse(other).is_loopback()) << other;
  }
}

}  // namespace
}  // namespace tickwire::client
