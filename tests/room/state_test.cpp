#include <random>

#include <google/protobuf/util/message_differencer.h>

#include "proto/wire/game_state.hpp"
#include "tests/room/playing.hpp"

namespace tickwire::test {
namespace {

TEST(State, ReportsOnlyWhatChangedAndOnlyItsLastValue) {
  Playing game("{}");
  game.must(R"({"setState":{"values":{"score":1}}})");
  game.must(R"({"setState":{"values":{"score":2}}})");
  EXPECT_THAT(as_json(game.run().events), ElementsAre(R"({"state":{"values":{"score":2}}})"));
  game.must(R"({"setState":{"values":{"score":2,"never":null}}})");
  EXPECT_THAT(game.run().events, IsEmpty());
  game.must(R"({"setState":{"values":{"score":null}}})");
  EXPECT_THAT(as_json(game.run().events), ElementsAre(R"({"state":{"values":{"score":null}}})"));
  EXPECT_EQ(game.must(R"({"getState":{}})").state().fields_size(), 0);
}

TEST(State, OverALimitIsRefusedWholeAndItsRoomComesBack) {
  Playing game("{}");
  const auto set = [&](int player, const std::string& key) {
    return game.refusal(R"({"setState":{"player":)" + std::to_string(player) +
                        R"(,"values":{"small":1,")" + key + R"(":")" + std::string(60'000, 'x') +
                        R"("}}})");
  };
  for (int player = 1; player <= 18; ++player) game.join();
  for (int player = 1; player <= 17; ++player) EXPECT_EQ(set(player, "a"), "");
  EXPECT_THAT(set(1, "b"), HasSubstr("would bring this state to"));
  EXPECT_THAT(set(18, "a"), HasSubstr("and the limit is 1048576"));
  EXPECT_EQ(game.must(R"({"getPlayer":{"player":18}})").state().fields_size(), 0);
  game.must(R"({"leave":{"player":1}})");
  EXPECT_EQ(set(18, "a"), "");
}

bool matches(const GameState::Values& values, const pb::Result& truth) {
  google::protobuf::Struct held;
  held.mutable_fields()->insert(values.begin(), values.end());
  return google::protobuf::util::MessageDifferencer::Equals(held, truth.state());
}

TEST(State, AddsUpToTheRoomsForEarlyAndLateJoinersAlike) {
  std::mt19937 random(1);
  Playing game(arena("", R"(,"seats":4)"));
  GameState early;
  std::uint32_t player = 3;
  std::uint32_t body = 3;
  for (int tick = 0; tick < 1500; ++tick) {
    for (int i = 0; i < 6; ++i) {
      const std::string who = R"("player":)" + std::to_string(player + 1 - random() % 5);
      const std::string what = R"({"id":)" + std::to_string(body + 1 - random() % 5) + "}";
      const std::string values = R"("values":{")" + std::to_string(random() % 3) + R"(":)" +
                                 (random() % 3 == 0 ? "null" : std::to_string(random() % 3)) + "}}";
      const std::vector<std::string> commands{
          R"("setState":{)" + values,
          R"("setState":{)" + who + "," + values,
          R"("setState":{"body":)" + what + "," + values,
          R"("join":{})",
          R"("leave":{)" + who + "}",
          R"("respawn":{)" + who + "}",
          R"("remove":)" + what,
          random() % 10 == 0 ? R"("reset":{})" : R"("setPlayer":{"name":"x",)" + who + "}"};
      game.send("{" + commands[random() % commands.size()] + "}");
    }
    const Snapshot& snapshot = game.run();
    for (const pb::Event& event : snapshot.events) early.apply(event);
    early.remove(snapshot.removed);
    for (const auto& defined : snapshot.defined) body = std::max(body, defined->id());
    GameState late;
    for (const pb::Event& event : early.as_events()) late.apply(event);

    ASSERT_TRUE(matches(late.values(), game.must(R"({"getState":{}})")));
    ASSERT_EQ(late.players().size(), snapshot.players.size());
    for (const auto& [id, known] : late.players()) {
      player = std::max(player, known.id());
      const pb::Result truth =
          game.must(R"({"getPlayer":{"player":)" + std::to_string(known.id()) + "}}");
      ASSERT_EQ(to_json(known), to_json(truth.player()));
      ASSERT_TRUE(matches(late.values(id), truth));
    }
    for (std::uint32_t id = std::max(body, 9U) - 8; id <= body; ++id) {
      ASSERT_TRUE(matches(late.values(BodyId{id}),
                          game.send(R"({"getState":{"body":{"id":)" + std::to_string(id) + "}}}")));
    }
  }
  EXPECT_GT(player, 100);
}

TEST(Messages, FollowTheStateOfTheirTickAndArePrivateUnlessForAll) {
  Playing game("{}");
  game.join();
  game.run();
  game.must(R"({"send":{"type":"goal"}})");
  game.must(R"({"setState":{"values":{"score":1}}})");
  game.must(R"({"send":{"player":1,"type":"card","data":"ace"}})");
  game.must(R"({"playerMessage":{"player":1,"type":"vote","data":[2]}})");
  const Snapshot& snapshot = game.run();
  EXPECT_THAT(as_json(snapshot.events),
              ElementsAre(HasSubstr("score"), R"({"message":{"type":"goal"}})"));
  EXPECT_THAT(as_json(snapshot.private_events),
              ElementsAre(R"({"message":{"player":1,"type":"card","data":"ace"}})",
                          R"({"playerMessage":{"player":1,"type":"vote","data":[2]}})"));
  EXPECT_EQ(game.refusal(R"({"send":{"player":2}})"), "send: player: player 2 does not exist");
}

TEST(Messages, AreLimitedInSizeAndInEachTick) {
  Playing game("{}");
  const auto send = [&](int bytes) {
    return game.refusal(R"({"send":{"data":")" + std::string(bytes, 'x') + R"("}})");
  };
  EXPECT_THAT(send(70'000), HasSubstr("data: must have from 0 to 65536 bytes"));
  for (int i = 0; i < 34; ++i) EXPECT_EQ(send(60'000), "");
  EXPECT_THAT(send(60'000), HasSubstr("one tick's messages"));
  game.run();
  EXPECT_EQ(send(60'000), "");
}

}  // namespace
}  // namespace tickwire::test
