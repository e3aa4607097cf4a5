#include "tests/rules/scripted.hpp"

namespace tickwire::test {
namespace {

TEST(Hooks, FollowAPlayerFromJoiningToLeaving) {
  Scripted game(R"(
    function on_start() print("start") end
    function on_join(player)
      player.coins = 5
      world.setState{player = player, values = {team = "red"}}
      print("join", player.id, player.name)
    end
    function on_input(player, input) print("input", player.coins, input.move[2], input.pressed) end
    function on_message(player, kind, data) print(kind, player.name, inspect(data)) end
    function on_tick(tick) print("tick", tick, world.tick()) end
    function on_leave(player)
      print("leave", player.name, player.coins, player.state.team, player.avatar)
    end)");
  game.must(R"({"join":{"name":"Ada"}})");
  game.must(R"({"playerMessage":{"player":1,"type":"chat","data":{"text":"hi"}}})");
  game.must(R"({"playerMessage":{"player":1,"type":"ready"}})");
  game.room.feed(PlayerId{1}, {.sequence = 1, .buttons = 2, .move = {0, -1}});
  game.run();
  game.must(R"({"leave":{"player":1}})");
  EXPECT_THAT(game.errors, IsEmpty());
  EXPECT_THAT(game.printed,
              ElementsAre("start", "join\t1\tAda", "chat\tAda\t{text = \"hi\"}", "ready\tAda\tnil",
                          "input\t5\t-1.0\t2", "tick\t1\t1", "leave\tAda\t5\tred\tnil"));
}

TEST(Hooks, HearTheWorldsEvents) {
  Scripted game(R"(
    local small = {sphere = {radius = 0.1}}
    world.spawn{name = "zone", shape = small, position = {0, 1, 0}, trigger = true, motion = "static"}
    world.spawn{name = "stray", shape = small, position = {9990, 0, 0}, velocity = {300, 0, 0}}
    world.addJoint{name = "rope", type = "fixed", a = world.spawn{shape = small, position = {5, 5, 5}},
                   breakForce = 1}
    world.join{name = "Ada"}
    function on_trigger(trigger, body)
      print("enter", trigger.name, body.player.name)
      world.teleport{id = body.id, position = {-5, 0.9, 0}}
    end
    function on_trigger_exit(trigger) print("exit", trigger.name) end
    function on_contact(a, b, contact)
      print("contact", a.id + b.id, math.abs(contact.normal.y), contact.impulse > 0)
      world.teleport{name = "ball", position = {10, 90, 0}}
    end
    function on_contact_end(a, b) print("parted", a.id + b.id) end
    function on_joint_broken(joint) print("broken", joint.name) end
    function on_left_world(body) print("lost", body.name) end)");
  game.run(60);
  EXPECT_THAT(game.errors, IsEmpty());
  EXPECT_THAT(game.printed, testing::UnorderedElementsAre("enter\tzone\tAda", "exit\tzone",
                                                          "contact\t3\t1.0\ttrue", "parted\t3",
                                                          "broken\trope", "lost\tstray"));
}

TEST(Hooks, AResetStartsTheScriptAfreshWithOtherRandomNumbers) {
  Scripted game(R"(
    starts = (starts or 0) + 1
    function on_start() print(math.random()) after(5, function() print("timer") end) end
    function on_join(player) print(starts, player.seen) player.seen = true end)");
  game.must(R"({"join":{}})");
  game.run(3);
  game.must(R"({"reset":{}})");
  game.run(10);
  EXPECT_THAT(game.printed, ElementsAre(testing::_, "1\tnil", testing::Ne(game.printed.at(0)),
                                        "1\tnil", "timer"));
}

TEST(Hooks, AMisspelledOneIsPointedOut) {
  Scripted game("function onTick() end function on_goal() end online = true");
  game.run();
  EXPECT_THAT(game.warnings,
              ElementsAre(R"(game.lua: "onTick" is not a hook; did you mean "on_tick"?)"));
}

TEST(Hooks, OneThatIsNamedAfterItsEventIsPointedOut) {
  Scripted game("function on_contact_begin() end function on_trigger_enter() end");
  game.run();
  EXPECT_THAT(game.warnings, ElementsAre(HasSubstr(R"(did you mean "on_contact"?)"),
                                         HasSubstr(R"(did you mean "on_trigger"?)")));
}

TEST(Timers, FireOnTheirTickInTheOrderTheyWereMade) {
  EXPECT_THAT(output_of(R"(
    local function say(word) return function() print(word, world.tick()) end end
    function on_tick(tick)
      if tick ~= 10 then return end
      after(4, say("late"))
      local beat = every(2, say("beat"))
      after(0, say("next"))
      cancel(after(1, say("never")))
      after(seconds(0.1), function() cancel(beat) cancel(beat) cancel(nil) end)
    end)",
                        30),
              ElementsAre("next\t11", "beat\t12", "late\t14", "beat\t14", "beat\t16"));
}

TEST(Timers, HooksAndTimersCanWait) {
  EXPECT_THAT(output_of(R"(
    function on_start()
      for count = 2, 1, -1 do print(count, world.tick()) pcall(wait, 10) end
      after(1, function() wait(3) print("go", world.tick()) end)
    end
    function on_tick(tick) if tick == 5 then print("meanwhile") end end)",
                        30),
              ElementsAre("2\t1", "meanwhile", "1\t11", "go\t25"));
  EXPECT_THAT(error_of("coroutine.wrap(wait)(1)"), HasSubstr("only a hook or a timer can wait"));
}

TEST(Timers, AnErrorAfterAWaitHasItsLineAndOthersStillRun) {
  Scripted game(
      "function on_start()\nafter(1, function() wait(1) print('ok') end)\n"
      "wait(2)\nerror('late')\nend");
  game.run(3);
  EXPECT_THAT(game.errors, ElementsAre(StartsWith("game.lua:4: late")));
  EXPECT_THAT(game.printed, ElementsAre("ok"));
}

TEST(Timers, CancellingOneEndsItsWait) {
  EXPECT_THAT(output_of(R"(
    local id = after(1, function() while true do print(world.tick()) wait(2) end end)
    after(4, function() cancel(id) end))",
                        10),
              ElementsAre("2", "4"));
}

TEST(Timers, StandStillWhileTheRoomIsPaused) {
  Scripted game("after(5, function() print(world.tick()) end)");
  game.run(2);
  game.must(R"({"pause":{}})");
  game.run(100);
  game.must(R"({"resume":{}})");
  game.run(10);
  EXPECT_THAT(game.printed, ElementsAre("106"));
}

TEST(Timers, ThoseThatOneTickCannotAffordRunInTheNext) {
  EXPECT_THAT(output_of(R"(
    local done = 0
    for _ = 1, 50 do after(1, function() for _ = 1, 1e5 do end done = done + 1 end) end
    function on_tick(tick) if tick == 2 or tick == 10 then print(done == 50) end end)",
                        10),
              ElementsAre("false", "true"));
}

}  // namespace
}  // namespace tickwire::test
