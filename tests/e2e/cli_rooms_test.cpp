#include <csignal>

#include <gmock/gmock.h>

#include "tests/e2e/cli.hpp"

namespace tickwire::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kRoomsScene = R"({"seats":2,"avatar":"walker",
  "prefabs":{"walker":{"character":{},"position":[0,1,0]}},
  "bodies":[{"motion":"static","shape":{"box":{"size":[900,1,900]}},"position":[0,-0.5,0]}]})";

class CliRooms : public testing::Test {
 protected:
  Arguments command(Arguments words) {
    words.insert(words.begin() + 1, server.address());
    return tickwire(words);
  }
  Outcome call(const Arguments& words) { return run(command(words), server.environment()); }

  /// `play` on a terminal of its own, where a key is typed over and over.
  Arguments playing(const std::string& address, const std::string& flags, char key) {
    return {"/bin/sh", "-c",
            std::string("while printf ") + key + "; do sleep 0.05; done | script -qec '" +
                program("tickwire") + " play " + address + " --seconds 60 " + flags +
                "' /dev/null"};
  }

  TestServer server{{.scene = kRoomsScene}};
};

TEST_F(CliRooms, ThoseThatLookOnCreateNoRoomUnasked) {
  for (const Arguments& words : {Arguments{"watch", "--room", "typo"},
                                 {"send", "--room", "typo", R"({"pause":{}})"},
                                 {"health", "--room", "typo"}}) {
    const Outcome outcome = call(words);
    EXPECT_NE(outcome.exit_code, 0);
    EXPECT_THAT(outcome.err, HasSubstr("typo"));
  }
  EXPECT_THAT(call({"rooms"}).out, Not(HasSubstr("typo")));
}

TEST_F(CliRooms, ACommandGoesToItsRoomAlone) {
  Process open(command({"watch", "--room", "open", "--create"}));
  Process hidden(command({"watch", "--room", "hidden", "--create", "--unlisted"}));
  ASSERT_TRUE(open.prints("tick") && hidden.prints("tick"));
  EXPECT_EQ(call({"watch", "--room", "open", "--create"}).exit_code, 3);
  EXPECT_EQ(call({"send", "--room", "open", R"({"pause":{}})"}).exit_code, 0);

  const std::string table = call({"rooms"}).out;
  EXPECT_THAT(table, ContainsRegex("default +[^ ]+ +0 +2 +[0-9]+ +[0-9]+\nopen .*paused"));
  EXPECT_THAT(table, Not(HasSubstr("hidden")));
  EXPECT_EQ(Json(call({"rooms", "--all", "--json"}).out)["rooms"][1]["name"].text(), "hidden");
}

TEST_F(CliRooms, AnAdminSeesWhoPlaysAndKicksThem) {
  Process play(playing(server.address(), "--room ours --unlisted --name red", 'w'));
  ASSERT_TRUE(play.prints("room ours  1 playing"));
  EXPECT_THAT(call({"status"}).out, ContainsRegex("Players in ours:\n.*\n +1 +1 +up +red\n"));
  EXPECT_EQ(Json(call({"status", "--json"}).out)["rooms"][1]["roster"][0]["name"].text(), "red");

  const Arguments kick{"kick", "--room", "ours", "--player", "1", "--reason", "too idle"};
  for (const Arguments& words : {Arguments{"status"}, kick}) {
    EXPECT_EQ(run(command(words), {{"TICKWIRE_ADMIN_TOKEN", "wrong"}}).exit_code, 3);
  }
  EXPECT_EQ(call({"kick", "--room", "ours", "--player", "2"}).exit_code, 1);
  EXPECT_EQ(call(kick).exit_code, 0);
  EXPECT_TRUE(play.prints("too idle"));
  EXPECT_THAT(call({"status"}).out, Not(HasSubstr("Players in")));
}

TEST_F(CliRooms, PlayWalksWhileAKeyRepeats) {
  Process play(playing(server.address(), "--room ours", 'w'));
  ASSERT_TRUE(play.prints("room ours  1 playing"));
  EXPECT_TRUE(eventually([&] {
    const Outcome seen = call({"watch", "--room", "ours", "--json", "--seconds", "0.001"});
    return Json(lines(seen.out).at(0))["bodies"][0]["position"][2].number() < -3;
  }));
  call({"send", "--room", "ours", R"({"leave":{"player":1}})"});
  EXPECT_EQ(play.wait().exit_code, 3);
}

TEST_F(CliRooms, PlayGivesUpItsSeatOnQuitting) {
  EXPECT_EQ(run(playing(server.address(), "--quick", 'q')).exit_code, 0);
  EXPECT_TRUE(eventually(
      [&] { return testing::Value(call({"rooms"}).out, ContainsRegex("default +[^ ]+ +0 ")); }));
  EXPECT_THAT(call({"play"}).err, HasSubstr("needs a terminal"));
}

TEST_F(CliRooms, TheProxyDelaysBothWaysAndPassesOnAClose) {
  const ReservedPort port;
  Process proxy(command({"proxy", "--listen", port.address(), "--delay", "60"}));
  ASSERT_TRUE(proxy.prints("carrying"));
  const std::string health = run(tickwire({"health", port.address()})).out;
  EXPECT_GE(std::stod(health.substr(health.find("trip") + 4)), 120);

  Process watch(tickwire({"watch", port.address()}));
  ASSERT_TRUE(watch.prints("tick"));
  server.stop();
  EXPECT_THAT(watch.wait().err, HasSubstr("the server closed the connection"));
  proxy.signal(SIGTERM);
  EXPECT_EQ(proxy.wait().exit_code, 0);
}

}  // namespace
}  // namespace tickwire::test
