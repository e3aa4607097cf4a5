#include "tests/rules/scripted.hpp"

namespace tickwire::test {
namespace {

TEST(Bridge, HasEveryCommandUnderBothSpellings) {
  const auto& kinds = *pb::Command::descriptor()->FindOneofByName("kind");
  for (int i = 0; i < kinds.field_count(); ++i) {
    EXPECT_THAT(output_of("print(type(world." + kinds.field(i)->name() + "), type(world." +
                          kinds.field(i)->json_name() + "))"),
                ElementsAre("function\tfunction"));
  }
}

TEST(Bridge, ACommandDoesWhatItsJsonDoes) {
  Scripted game(R"(function on_start()
    local id = world.spawn{name = "crate", shape = {box = {size = vec(1, 2, 0.1)}}, mass = 2.5,
                           position = {0.1, 3, 0}, angular_velocity = {1, 2, 3}, canSleep = false}
    world.impulse{id = id, impulse = {1 / 3, 0, 0}}
    world.addJoint{type = "hinge", a = id, b = "ball"}
  end)");
  Playing twin(kYard);
  twin.must(R"({"spawn":{"name":"crate","shape":{"box":{"size":[1,2,0.1]}},"mass":2.5,
                "position":[0.1,3,0],"angularVelocity":[1,2,3],"canSleep":false}})");
  twin.must(R"({"impulse":{"name":"crate","impulse":[0.33333333333,0,0]}})");
  twin.must(R"({"addJoint":{"type":"hinge","a":{"name":"crate"},"b":{"name":"ball"}}})");
  game.run(60);
  twin.run(60);
  EXPECT_THAT(game.errors, IsEmpty());
  EXPECT_EQ(game.room.hash(), twin.room.hash());
}

TEST(Bridge, QueriesReturnTheirAnswers) {
  EXPECT_THAT(output_of(R"(
    local ball = world.get("ball")
    print(ball.id, ball.position, ball.shape.sphere.radius, ball.asleep, world.get(1).motion)
    local hit = world.ray{from = {10, 5, 0}, to = {10, -5, 0}, ignore = ball}
    print(hit.body.name, hit.normal, hit.body.player, world.ray{from = {0, 5, 0}, to = {0, 6, 0}})
    local probe = {sphere = {radius = 1}}
    print(inspect(world.overlap{shape = probe, position = ball.position}),
          #world.overlap{shape = probe, position = {0, 9, 0}})
    print(world.position(2), world.velocity(ball), #world.rotation("ball"), #world.bodies())
    print(#world.batch{commands = {{remove = "ball"}}}, world.exists("ball"), world.exists(1)))"),
              ElementsAre("2\t(10, 2, 0)\t0.5\tfalse\tstatic", "floor\t(0, 1, 0)\tnil\tnil",
                          "{{id = 2, name = \"ball\"}}\t0", "(10, 2, 0)\t(0, 0, 0)\t4\t2",
                          "1\tfalse\ttrue"));
}

TEST(Bridge, MistakesNameTheLineAndTheField) {
  const std::map<std::string, std::string> mistakes{
      {"world.spwan{}", R"(world has no "spwan"; did you mean "spawn"?)"},
      {"world.spawn{mas = 1}", R"(spawn: unknown field "mas"; did you mean "mass"?)"},
      {"world.spawn{shape = {sphere = {radius = 'big'}}}", "spawn: shape.sphere.radius: must be a"},
      {"world.spawn{shape = {sphere = {radius = -1}}}", "spawn: shape.sphere.radius: must be"},
      {"world.impulse{name = 'ball', impulse = {0 / 0, 0, 0}}", R"(impulse "ball": impulse)"},
      {"world.impulse{name = 'ball', impulse = {1, nil, 3}}", "impulse: impulse: a table's keys"},
      {"world.impulse('ball', {1, 0, 0})", "impulse takes one table"},
      {"world.spawn{mass = print}", "spawn: mass: cannot be a function"},
      {"world.remove('nobody')", R"(remove "nobody": name: no body is called "nobody")"},
      {"world.position('nobody')", R"(no body is called "nobody")"},
      {"world.position(nil)", R"(needs a body's "id" or "name")"},
      {"world.position(world.join{})", "is a player; its body is player.avatar"},
      {"world.impulse{id = world.join{}, impulse = {1, 0, 0}}", "id: is a player; its body is"},
      {"world.leave{player = world.get('ball')}", "player: is a body; an avatar's player is"},
      {"world.getPlayer(world.bodies()[1])", "is a body"},
      {"world.join{}.state.score = 1", "state is changed by world.setState"},
      {"world.join{}.state = {}", "player.state is changed only by commands"},
      {"world.send{type = 'x', data = '\\xff'}", "is not valid Unicode"},
      {"world.send{type = 'x', data = {1, x = 2}}", "keys must be all strings"},
      {"local t = {} t.t = t world.send{type = 'x', data = t}", "does a table hold itself?"}};
  for (const auto& [code, error] : mistakes) {
    EXPECT_THAT(error_of(code), AllOf(StartsWith("game.lua:1: "), HasSubstr(error)));
  }
}

TEST(Bridge, ARefusalCanBeCaught) {
  EXPECT_THAT(output_of("print((pcall(world.remove, 99)), world.exists('ball'))"),
              ElementsAre("false\ttrue"));
}

TEST(Bridge, ValuesKeepTheirShapeBothWays) {
  Scripted game(R"(
    world.setState{values = {score = 2, gone = 1, team = {name = "é", at = {0.5, null}}}}
    world.setState{values = {gone = null, none = list(), empty = {}}}
    world.setState{body = "ball", values = {hot = true}}
    print(inspect(world.getState()), inspect(world.getState{body = 2}), next(world.getState{body = 1}))
    world.send{type = "all", data = world.getState()})");
  game.run();
  EXPECT_THAT(
      game.printed,
      ElementsAre(R"({empty = {}, none = {}, score = 2, team = {at = {0.5, null}, name = "é"}})"
                  "\t{hot = true}\tnil"));
  const auto sent = std::ranges::find_if(game.events, &pb::Event::has_message);
  ASSERT_NE(sent, game.events.end());
  EXPECT_EQ(to_json(sent->message().data()),
            R"({"empty":{},"none":[],"score":2,"team":{"at":[0.5,null],"name":"é"}})");
}

TEST(Bridge, IntegersAreExactOrRefused) {
  for (const char* code : {"world.setState{values = {id = 76561198012345678}}",
                           "world.send{type = 'x', data = {math.mininteger}}",
                           "world.set{name = 'ball', data = {id = (1 << 53) + 1}}"}) {
    EXPECT_THAT(error_of(code), HasSubstr("use a string")) << code;
  }
  EXPECT_THAT(output_of(R"(
    world.setState{values = {whole = 1 << 53, real = 2.0 ^ 56}}
    world.setState{values = world.getState()}
    print(world.getState().whole, world.getState().real == 2.0 ^ 56))"),
              ElementsAre("9007199254740992\ttrue"));
}

TEST(Bridge, APlayerIsOneTableEverywhereAndStaysCurrent) {
  EXPECT_THAT(output_of(R"(
    function on_start() world.join{name = "Ada"} end
    function on_join(player)
      player.kills = 3
      local first = player.avatar
      world.respawn{player = player}
      world.setState{player = player, values = {team = "red"}}
      local hit = world.ray{from = {0, 5, 0}, to = {0, 0, 0}}
      for _, same in ipairs{hit.body.player, world.getPlayers()[1], world.getPlayer(player),
                            world.getPlayer(1), world.playerOf(player.avatar),
                            world.get(player.avatar).player} do
        print(same.kills)
      end
      print(player.name, player.seat, player.avatar ~= first, player.away, player.state.team,
            player.input.buttons, world.playerOf("ball"))
      world.remove(player.avatar)
      print(player.avatar)
    end)"),
              ElementsAre("3", "3", "3", "3", "3", "3", "Ada\t1\ttrue\tfalse\tred\t0\tnil", "nil"));
}

TEST(Bridge, APlayersStateReadsAsATableButCannotBeAssignedTo) {
  EXPECT_THAT(
      output_of(R"(
    local player = world.join{}
    world.setState{player = player, values = {score = 1, team = "red"}}
    print((pcall(function() player.state.score = 2 end)), inspect(player.state), next(player.state))
    world.setState{values = player.state}
    print(inspect(world.getState())))"),
      ElementsAre("false\t{score = 1, team = \"red\"}\tscore\t1", R"({score = 1, team = "red"})"));
}

TEST(Bridge, ABotWalksToItsTargetAndStaysThere) {
  Scripted game(R"(
    world.spawn{name = "bot", prefab = "player"}
    function on_tick() world.walkTo("bot", {-4, 0, 3}) end)");
  game.run(180);
  EXPECT_THAT(game.errors, IsEmpty());
  EXPECT_THAT(game.position("bot"), IsNear(Vec3(-4, 0.9, 3), 0.05));
}

TEST(Bridge, WhatAScriptCommandedReplaysWithoutIt) {
  Scripted game(R"(every(3, function()
    world.spawn{shape = {sphere = {radius = 0.2}}, position = {math.random(), 3, math.random()}}
  end))");
  Playing replay(kYard);
  game.room.set_listener([&](const pb::Command& command, auto&) { replay.room.apply(command); });
  for (int i = 0; i < 60; ++i) {
    game.run();
    replay.run();
    ASSERT_EQ(replay.room.hash(), game.room.hash());
  }
  EXPECT_GT(replay.room.bodies().size(), 20);
}

}  // namespace
}  // namespace tickwire::test
