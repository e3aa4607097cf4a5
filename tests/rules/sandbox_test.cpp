#include "tests/rules/scripted.hpp"

namespace tickwire::test {
namespace {

TEST(Sandbox, OffersNothingThatReachesOutside) {
  EXPECT_THAT(output_of(R"(print(io, os, debug, package, load, loadfile, dofile, collectgarbage,
                                 warn, string.dump, ("").dump))"),
              ElementsAre("nil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil"));
}

TEST(Sandbox, ReportsAnErrorWithItsCallsAndGoesOn) {
  Scripted game(
      "local function score(team)\n  return team.goals\nend\n"
      "function on_tick(tick)\n  if tick == 1 then score() end\n  print(tick)\nend");
  game.run(2);
  EXPECT_THAT(game.errors, ElementsAre("game.lua:2: attempt to index a nil value (local 'team')\n"
                                       "stack traceback:\n  game.lua:2: in score\n"
                                       "  game.lua:5: in the function from line 4"));
  EXPECT_THAT(game.printed, ElementsAre("2"));
}

TEST(Sandbox, GivesEveryKindOfErrorAPosition) {
  for (const char* code : {"error({})", "error()", "assert(false, 'no')", "coroutine.yield()",
                           "local v = vec(1, 2, 3) + 1", "local v = vec() * vec()", "('x'):rep({})",
                           "('x'):find('[')"}) {
    EXPECT_THAT(error_of(code), StartsWith("game.lua:1: ")) << code;
  }
}

TEST(Sandbox, AnErrorObjectIsReportedByItsText) {
  const auto raising = [](const std::string& body) {
    return error_of("error(setmetatable({code = 7}, {__tostring = function(e) " + body + " end}))");
  };
  EXPECT_THAT(raising("return 'code ' .. e.code"), StartsWith("game.lua:1: code 7\nstack"));
  EXPECT_THAT(error_of("error(404)"), StartsWith("game.lua:1: 404\n"));
  for (const char* broken :
       {"error(e)", "return {}", "while true do end", "coroutine.yield('x')"}) {
    EXPECT_THAT(raising(broken), StartsWith("game.lua:1: an error was raised with a table value"));
  }
}

class Runaway : public testing::TestWithParam<const char*> {};

TEST_P(Runaway, IsStoppedWithItsLineAndTheRoomTicksOn) {
  Scripted game(std::string("local function spin() while true do end end ") +
                "local function closing(f) return setmetatable({}, {__close = f}) end " +
                "function on_tick(tick) if tick == 1 then " + GetParam() +
                " print('escaped') else print('alive') end end");
  game.run(2);
  EXPECT_THAT(
      game.errors,
      ElementsAre(testing::ContainsRegex("^game.lua:1: (stopped|out of memory|.*stack overflow)")));
  EXPECT_THAT(game.printed, ElementsAre("alive"));
}

INSTANTIATE_TEST_SUITE_P(
    Loops, Runaway,
    testing::Values(
        "spin()", "::again:: goto again", "local function f() return f() end f()",
        "local function f() return 1 + f() end f()", "pcall(spin)", "while true do pcall(spin) end",
        "while true do pcall(error) end", "xpcall(spin, spin)", "xpcall(error, spin)",
        "coroutine.resume(coroutine.create(spin))", "coroutine.wrap(spin)()",
        "while true do coroutine.wrap(function() end)() end",
        "local c = coroutine.wrap(function() while true do coroutine.yield() end end) "
        "while true do c() end",
        "local _ <close> = closing(spin) spin()",
        "pcall(function() local _ <close> = closing(spin) spin() end)",
        "coroutine.wrap(function() local _ <close> = closing(spin) spin() end)()",
        "coroutine.wrap(function() local _ <close> = closing(spin) error() end)()",
        "local c = coroutine.create(function() local _ <close> = closing(spin) coroutine.yield() "
        "end) coroutine.resume(c) coroutine.close(c)",
        "tostring(setmetatable({}, {__tostring = spin}))", "table.sort({1, 2}, spin)",
        "('x'):gsub('.', spin)", "while true do world.position('ball') end",
        "while true do world.get('ball') end"));

INSTANTIATE_TEST_SUITE_P(
    Libraries, Runaway,
    testing::Values(
        "('a'):rep(40):find(('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
        "('a'):rep(1e5):match('.-.-.-b')", "('a'):rep(1e5):gsub('a*b', '')",
        "for _ in ('('):rep(1e5):gmatch('%b()') do end", "('x'):rep(1e15)",
        "table.move({}, 1, 1e15, 2)",
        "local t = {} for _ = 1, 1900 do t = setmetatable({}, {__index = t}) end "
        "table.move(t, 1, 1e4, 1, {})",
        "table.unpack({}, 1, 1e15)",
        "table.concat(setmetatable({}, {__index = type}), '', 1, 1e15)",
        "table.insert(setmetatable({}, {__len = function() return 1e15 end}), 1, 0)",
        "table.remove(setmetatable({}, {__len = function() return 1e15 end}), 1)",
        "table.sort(setmetatable({}, {__len = function() return 9e5 end, __index = type}))",
        "local s = ('x'):rep(1e6) while true do s:upper() end",
        "while true do ('%99.99f'):format(1e308) end", "string.pack('c2000000000', '')",
        "local a, b = ('\\0'):rep(1e5), ('\\0'):rep(1e5) while true do local _ = a < b end",
        "local t = {} for _ = 1, 50 do t = {t, t} end world.send{type = 'x', data = t}"));

INSTANTIATE_TEST_SUITE_P(
    Memory, Runaway,
    testing::Values("local s = 'x' while true do s = s .. s end",
                    "local s, t = ('x'):rep(1e5), {} for i = 1, 1e9 do t[i] = s .. i end",
                    "local s, t = ('x'):rep(1e5), {} "
                    "while true do pcall(function() t[#t + 1] = s .. #t end) end"));

TEST(Sandbox, ACoroutineThatWasStoppedRunsNothingWhenClosedLater) {
  Scripted game(R"(
    local c = coroutine.create(function()
      local _ <close> = setmetatable({}, {__close = function() while true do end end})
      while true do end
    end)
    function on_tick(tick) print(tick == 1 and coroutine.resume(c) or coroutine.close(c)) end)");
  game.run(2);
  EXPECT_THAT(game.printed, ElementsAre("true"));
}

TEST(Sandbox, StopsARecursionWhileItIsStillQuickToUnwind) {
  const std::string closing =
      "local function closing(f) return setmetatable({}, {__close = f}) end ";
  for (const char* code :
       {"local function f() local _ <close> = closing(f) pcall(f) end f()",
        "local c = closing(error) local function f() local _ <close> = c f() end pcall(f)"}) {
    EXPECT_THAT(error_of(closing + code), HasSubstr("stopped over 5000 calls deep")) << code;
  }
  EXPECT_THAT(
      output_of("local function f(n) return n == 0 and 0 or 1 + f(n - 1) end print(f(4900))"),
      ElementsAre("4900"));
}

TEST(Sandbox, ClosingAChainOfCoroutinesDoesNotOverflowTheStack) {
  EXPECT_THAT(output_of(R"(
    local last = coroutine.create(print)
    for _ = 1, 20000 do
      local before = last
      last = coroutine.create(function()
        local _ <close> = setmetatable({}, {__close = function() coroutine.close(before) end})
        coroutine.yield()
      end)
      coroutine.resume(last)
    end
    print(coroutine.close(last)))"),
              ElementsAre("true"));
}

TEST(Sandbox, NeverRunsAFinalizer) {
  EXPECT_THAT(error_of("setmetatable({}, {__gc = print})"), HasSubstr("__gc is not available"));
  EXPECT_THAT(output_of(R"(local late = {} setmetatable({}, late) late.__gc = print
                           for _ = 1, 1e5 do local _ = {} end)"),
              IsEmpty());
}

TEST(Sandbox, HidesTheMetatablesThatTheServerSets) {
  EXPECT_THAT(
      output_of("print(getmetatable(vec()), getmetatable(list()), getmetatable(world.join{}))"),
      ElementsAre("vec\tlist\tplayer"));
}

TEST(Sandbox, LargeMessagesDoNotUseUpTheirHook) {
  Scripted game("function on_message(_, _, data) if #data == 1 then print('heard') end end");
  game.join();
  auto large = parse<pb::Command>(R"({"playerMessage":{"player":1,"type":"x"}})");
  auto& list = *large.mutable_player_message()->mutable_data()->mutable_list_value();
  while (list.values_size() < 10'000) list.add_values()->set_bool_value(true);
  for (int i = 0; i < 40; ++i) ASSERT_EQ(game.room.apply(large).error(), "");
  game.must(R"({"playerMessage":{"player":1,"type":"x","data":[1]}})");
  EXPECT_THAT(game.printed, ElementsAre("heard"));
}

TEST(Sandbox, GarbageDoesNotCountAsMemory) {
  EXPECT_THAT(output_of(R"(
    local s, kept = ('x'):rep(1e5), {}
    for i = 1, 250 do kept[i] = s .. i end
    function on_tick() for i = 1, 100 do local _ = s .. i end end)",
                        10),
              IsEmpty());
}

TEST(Sandbox, AScriptAtTheMemoryLimitCanLetGo) {
  Scripted game(R"(
    local s, kept = ('x'):rep(1e5), {}
    function on_tick(tick)
      if tick == 1 then for i = 1, 1e9 do kept[i] = s .. i end end
      for _ = 1, 1000 do end
      kept = {}
      print(#(s .. s))
    end)");
  game.run(2);
  EXPECT_THAT(game.errors, ElementsAre(StartsWith("game.lua:4: out of memory")));
  EXPECT_THAT(game.printed, ElementsAre("200000"));
}

TEST(Sandbox, AnEndlessHookDoesNotStarveTheOthers) {
  Scripted game("function on_message() while true do end end function on_tick(t) print(t) end");
  game.must(R"({"join":{}})");
  for (int i = 0; i < 50; ++i) game.must(R"({"playerMessage":{"player":1,"type":"x"}})");
  game.run();
  EXPECT_THAT(game.printed, ElementsAre("1"));
  game.run(3);
  EXPECT_EQ(game.error_count, 50);
}

TEST(Sandbox, AHookThatAlwaysLoopsGetsFewerStepsUntilItStops) {
  Scripted game(R"(
    local rounds = 0
    function on_tick(tick)
      if tick == 21 then print(rounds < 4e6) end
      while tick <= 20 do rounds = rounds + 1 end
      if tick == 22 then for _ = 1, 1e6 do end print("recovered") end
    end)");
  game.run(22);
  EXPECT_THAT(game.printed, ElementsAre("true", "recovered"));
}

TEST(Sandbox, TimersAndResetsThatBreedLeaveTheRoomTicking) {
  for (const char* lua : {"local function f() after(1, f) after(1, f) end f()",
                          "function on_start() world.reset() world.reset() end",
                          "function on_start() world.join{} end "
                          "function on_join(p) world.leave{player = p} world.join{} end"}) {
    Scripted game(lua);
    EXPECT_EQ(game.run(30).tick, 30) << lua;
  }
}

TEST(Log, RepeatsAnErrorOnlyEveryFewSecondsAndCountsTheRest) {
  Scripted game("function on_tick() error('again') end");
  game.run(301);
  EXPECT_EQ(game.errors.size(), 2);
  EXPECT_THAT(game.warnings, ElementsAre("299 more script errors were not logged"));
  EXPECT_EQ(game.error_count, 301);
}

TEST(Log, BoundsErrorsThatAllDifferAndPrinting) {
  Scripted game("function on_tick(tick) for i = 1, 100 do print(i) end error(tostring(tick)) end");
  game.run(100);
  EXPECT_EQ(game.errors.size(), 10);
  EXPECT_EQ(game.printed.size(), 3000);
  EXPECT_THAT(game.warnings, ElementsAre(HasSubstr("dropping the rest")));
}

TEST(Log, KeepsPrintedTextOnOneHarmlessLine) {
  EXPECT_THAT(output_of(R"(print('"é" {} %s\n\27[2J\u{9b}'))"),
              ElementsAre(R"("é" {} %s\n\x1b[2J\u{9b})"));
  EXPECT_LT(output_of("print(('x'):rep(1e5))").at(0).size(), 5000);
}

}  // namespace
}  // namespace tickwire::test
