#include <fmt/core.h>

#include "checkpoint/format.hpp"
#include "room/save/image.hpp"
#include "rules/script.hpp"
#include "tests/room/playing.hpp"
#include "tests/support/temp_dir.hpp"

namespace tickwire::test {
namespace {

/// A room with a script, which can be saved and restored any number of times.
struct RestoredRules : testing::Test {
  void start(const std::string& lua) {
    script = std::make_shared<Script>(folder.write("game.lua", lua));
    open(nullptr);
  }

  void restart() {
    RoomImage image;
    image.apply(game->room.take_changes());
    pb::Checkpoint saved;
    image.write(saved);
    saved = checkpoint::decode(checkpoint::encode(saved));
    open(&saved);
  }

  void open(const pb::Checkpoint* saved) {
    printed.clear();
    game.emplace(
        in_space(bodies, R"(,"script":"game.lua","prefabs":{"cube":{"mask":0,)" + kCube + "}}"),
        saved);
    const auto log = [this](RulesOptions::Level, std::string_view line) {
      printed.emplace_back(line);
    };
    game->room.set_rules(make_rules(script, game->room, {.seed = ++seed, .log = log}));
    game->run(2);
  }

  void reload(const std::string& lua) {
    folder.write("game.lua", lua);
    script->reload();
    game->run(2);
  }

  int players() { return game->must(R"({"getPlayers":{}})").players_size(); }

  double value(const std::string& key, const std::string& owner = "") {
    return game->must(R"({"getState":{)" + owner + "}}").state().fields().at(key).number_value();
  }

  TempDir folder;
  std::string bodies = R"({"name":"ball","prefab":"cube","position":[1,0,0]})";
  std::shared_ptr<Script> script;
  std::vector<std::string> printed;
  std::uint32_t seed = 0;
  std::optional<Playing> game;
};

constexpr const char* kBuilder = R"(
  local home = world.position("ball")
  local door = world.spawn{name = "door", prefab = "cube"}
  local last
  for _ = 1, math.random(5, 500) do last = world.spawn{prefab = "cube"} end
  local hinge = world.addJoint{type = "hinge", a = door}
  local bot = world.join{name = "bot"}
  world.setState{values = {score = 0}}
  function on_tick()
    world.setState{values = {home = home.x, door = door, last = last, hinge = hinge, bot = bot.id}}
  end)";

TEST_F(RestoredRules, TheTopLevelChangesNothingAndGetsTheAnswersThatItHad) {
  start(kBuilder);
  for (const bool after_reset : {false, true}) {
    if (after_reset) game->must(R"({"reset":{}})");
    game->run(2);
    game->must(R"({"remove":{"name":"ball"}})");
    game->must(R"({"setState":{"values":{"score":9}}})");
    const std::size_t count = game->room.bodies().size();
    std::map<std::string, double> before;
    for (const char* key : {"home", "door", "last", "hinge", "bot", "score"})
      before[key] = value(key);
    for (int round = 0; round < 2; ++round) {
      game->must(R"({"setState":{"values":{"home":null}}})");  // Only working rules put it back.
      restart();
      EXPECT_THAT(printed, IsEmpty());
      EXPECT_EQ(game->room.bodies().size(), count);
      EXPECT_EQ(players(), after_reset ? 2 : 1);
      for (const auto& [key, wanted] : before) EXPECT_EQ(value(key), wanted) << key;
    }
  }
}

TEST_F(RestoredRules, TheTopLevelKeepsItsIdsWhenTheSceneGainsBodies) {
  start(kBuilder);
  const double door = value("door");
  bodies = R"({"name":"new","prefab":"cube"},)" + bodies + R"(,{"prefab":"cube"})";
  restart();
  EXPECT_THAT(printed, IsEmpty());
  EXPECT_EQ(value("door"), door);
}

TEST_F(RestoredRules, TheTopLevelReadsTheSavedState) {
  start(R"(local runs = (world.getState().runs or 0) + 1
           function on_tick() world.setState{values = {runs = runs}} end)");
  restart();
  restart();
  EXPECT_EQ(value("runs"), 3);
}

constexpr const char* kYardBuilder = R"(
  local door = world.spawn{name = "door", prefab = "cube"}
  local last
  for _ = 1, 5 do last = world.spawn{prefab = "cube", position = {math.random(), 0, 0}} end
  local hinge = world.addJoint{type = "hinge", a = door}
  local bot = world.join{name = "bot"}
  function on_tick()
    world.setState{values = {door = door, last = last, hinge = hinge, bot = bot.id}}
  end
)";

TEST_F(RestoredRules, AReloadMakesOnlyWhatTheTopLevelHasGainedOrLost) {
  start(kYardBuilder);
  const std::string before = to_json(game->must(R"({"getState":{}})").state());
  for (const bool after_restart : {false, true}) {
    if (after_restart) restart();
    game->must(R"({"setState":{"values":{"door":null}}})");  // Only working rules put it back.
    reload(kYardBuilder + std::string(after_restart ? "-- Two." : "-- One."));
    EXPECT_THAT(printed, IsEmpty());
    EXPECT_EQ(game->room.bodies().size(), 7);
    EXPECT_EQ(players(), 1);
    for (const char* key : {"door", "last", "hinge", "bot"}) {
      EXPECT_THAT(before, HasSubstr(fmt::format(R"("{}":{})", key, value(key))));
    }
  }
  game->must(R"({"remove":{"id":4}})");
  const std::string more = std::string("world.spawn{name = 'new', prefab = 'cube'}") + kYardBuilder;
  reload(more + "error('slip')");
  reload(more);
  EXPECT_THAT(printed, ElementsAre(HasSubstr("slip")));
  EXPECT_EQ(game->room.bodies().size(), 8);
  EXPECT_EQ(value("last"), 7);
}

TEST_F(RestoredRules, MayAddTheirBotsAgain) {
  for (const std::string on_restore : {"on_start()", "world.reset{}"}) {
    start(R"(function on_start()
               for _, name in ipairs{"red", "", ""} do print(world.join{name = name}.id) end
             end
             function on_restore() )" +
          on_restore + " end");
    game->must(R"({"join":{"name":"red","ticket":{}}})");
    restart();
    EXPECT_THAT(printed, ElementsAre("1", "2", "3")) << on_restore;
    EXPECT_EQ(players(), 4);
    EXPECT_EQ(game->must(R"({"join":{"name":"red"}})").id(), 5);
  }
}

TEST_F(RestoredRules, MayCleanUpAfterTheirPlayers) {
  start(R"(
    function on_join(player)
      local pet = world.spawn{prefab = "cube"}
      world.setState{player = player, values = {coins = 0, pets = {pet}}}
    end
    function on_leave(player) world.remove(player.state.pets[1]) end
    function on_restore(players) for _, player in ipairs(players) do on_leave(player) end end)");
  game->must(R"({"join":{"ticket":{}}})");
  game->must(R"({"setState":{"player":1,"values":{"coins":2}}})");  // That is also the pet's id.
  restart();
  restart();
  EXPECT_EQ(value("coins", R"("player":1)"), 2);
  game->must(R"({"leave":{"player":1}})");
  EXPECT_THAT(printed, IsEmpty());
  EXPECT_EQ(game->room.bodies().size(), 1);
}

TEST_F(RestoredRules, RollNewDiceOnceTheTopLevelIsOver) {
  start(R"(function on_start() world.setState{values = {roll = math.random(1 << 40)}} end
           on_restore = on_start)");
  const double first = value("roll");
  restart();
  EXPECT_NE(value("roll"), first);
}

TEST_F(RestoredRules, MeetTheirPlayersAgainWithoutWipingTheirState) {
  start(R"(
    function on_restore(players) print("restore", #players, players[1].state.coins) end
    function on_join(player)
      player.badge = "gold"
      world.setState{player = player, values = {coins = 0}}
    end
    function on_leave(player) print("leave", player.badge, player.state.coins) end)");
  game->must(R"({"join":{"ticket":{}}})");
  game->must(R"({"setState":{"player":1,"values":{"coins":7}}})");
  restart();
  restart();
  EXPECT_EQ(value("coins", R"("player":1)"), 7);
  game->must(R"({"leave":{"player":1}})");
  EXPECT_THAT(printed, ElementsAre(testing::ContainsRegex("restore.+1.+7"),
                                   testing::ContainsRegex("leave.+gold.+7")));
}

}  // namespace
}  // namespace tickwire::test
