#include <functional>

#include "tests/room/playing.hpp"

namespace tickwire::test {
namespace {

/// Notes each hook, and lets a test act in it.
struct Diary : Rules {
  void note(const std::string& entry) {
    entries.push_back(entry);
    act(entry);
  }

  void on_start() override { note("start"); }
  void on_join(const pb::Player& player) override { note("join " + std::to_string(player.id())); }
  void on_leave(const pb::Player& player, const google::protobuf::Struct& state) override {
    note("leave " + std::to_string(player.id()) + " " + to_json(state));
  }
  void on_input(const pb::Input& input) override {
    note("input +" + std::to_string(input.pressed()) + " -" + std::to_string(input.released()));
  }
  void on_message(const pb::GameMessage& message) override { note(message.type()); }
  void on_tick(Tick tick) override { note("tick " + std::to_string(tick)); }
  void on_event(const pb::Event& event) override { note(to_json(event)); }

  std::vector<std::string> entries;
  std::function<void(const std::string&)> act = [](const std::string&) {};
};

class Hooks : public testing::Test {
 protected:
  Hooks() { game.room.set_rules(std::unique_ptr<Rules>(diary)); }
  std::vector<std::string> heard() { return std::exchange(diary->entries, {}); }

  std::string scene =
      arena(R"(,{"name":"zone","motion":"static","trigger":true,"position":[0,1,0],)" + kCube + "}",
            R"(,"bounds":{"min":[-99,-5,-99]})");
  Playing game{scene};
  Diary* diary = new Diary;
};

TEST_F(Hooks, RunInTheOrderOfTheTick) {
  game.join();
  game.feed(1, R"({"buttons":2})");
  game.run();
  game.must(R"({"playerMessage":{"player":1,"type":"hello"}})");
  game.must(R"({"setState":{"player":1,"values":{"team":"red"}}})");
  game.must(R"({"leave":{"player":1}})");
  EXPECT_THAT(heard(), ElementsAre("start", "join 1", "input +2 -0", "tick 1",
                                   HasSubstr(R"("body":{"id":3,"player":1})"), "hello",
                                   R"(leave 1 {"team":"red"})"));
}

TEST_F(Hooks, NeverNestAndCannotCauseEachOtherForever) {
  std::string error;
  diary->act = [&](const std::string&) {
    const std::size_t before = diary->entries.size();
    error += game.refusal(R"({"reset":{}})");
    EXPECT_EQ(diary->entries.size(), before);
  };
  game.must(R"({"getPlayers":{}})");
  EXPECT_THAT(error, HasSubstr("looks like an endless loop"));
  EXPECT_EQ(heard().size(), 8);
}

TEST_F(Hooks, MayDropThePlayerWhoseInputTheyHear) {
  for (const std::uint32_t player : {1, 2}) {
    game.join();
    game.feed(player, R"({"sequence":4})");
  }
  diary->act = [&](const std::string& entry) {
    if (entry.starts_with("input")) game.send(R"({"leave":{"player":1}})");
  };
  EXPECT_EQ(game.run().players.at(0).last_input, 4);
}

TEST_F(Hooks, HearNoTicksOrInputDuringAPauseAndThenWhatIsHeld) {
  game.join();
  game.feed(1, R"({"buttons":2})");
  game.run(2);
  game.must(R"({"pause":{}})");
  heard();
  game.feed(1, R"({"sequence":8,"buttons":4})");
  EXPECT_EQ(game.run(3).players.at(0).last_input, 8);
  game.must(R"({"step":{}})");
  game.run(3);
  EXPECT_THAT(heard(), ElementsAre("input +4 -2", "tick 6"));
}

TEST_F(Hooks, StartAgainAfterAReset) {
  game.join();
  game.join();
  heard();
  game.must(R"({"reset":{}})");
  EXPECT_THAT(heard(), ElementsAre("start", "join 1", "join 2"));
}

TEST_F(Hooks, AndQueuesAreNotNeededToRepeatARun) {
  Playing replay(scene);
  game.room.set_listener([&](const pb::Command& command, const pb::Result& result) {
    EXPECT_EQ(to_json(replay.room.apply(command)), to_json(result));
  });
  diary->act = [&](const std::string& entry) {
    if (entry == "start") game.join();
    if (entry == "tick 20") game.must(R"({"step":{"ticks":150}})");
    if (entry == "tick 40") game.must(R"({"respawn":{"player":1,"avatar":{"position":[70,0,0]}}})");
    if (entry.find("triggerEnter") != std::string::npos) {
      game.must(R"({"spawn":{"position":[3,3,0],)" + kCube + "}}");
    }
  };
  for (int tick = 0; tick < 200; ++tick) {
    if (tick % 45 == 1) game.feed(1, R"({"move":[1,0],"buttons":1})");
    const std::vector<std::string> events = as_json(game.run().events);
    ASSERT_EQ(as_json(replay.run().events), events);
    ASSERT_EQ(replay.room.hash(), game.room.hash());
  }
  EXPECT_THAT(heard(), testing::Contains(HasSubstr("leftWorld")));
}

}  // namespace
}  // namespace tickwire::test
