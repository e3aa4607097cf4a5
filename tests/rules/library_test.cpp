#include <sstream>

#include <lua.hpp>

#include "common/math/portable.hpp"
#include "tests/rules/scripted.hpp"

namespace tickwire::test {
namespace {

/// The string that the code returns in Lua as it ships.
std::string in_stock_lua(const std::string& code) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
  luaL_openlibs(lua.get());
  EXPECT_EQ(luaL_dostring(lua.get(), code.c_str()), LUA_OK);
  return lua_tostring(lua.get(), -1);
}

/// `code` calls try(f, ...) for each case. Outcomes must agree, apart from the wording of errors.
void expect_as_stock(const std::string& code) {
  const std::string lua = R"(
    local outcomes = {}
    local function try(f, ...)
      local function show(...)
        local all = table.pack(...)
        for i = 1, all.n do all[i] = type(all[i]) == "table" and "table" or tostring(all[i]) end
        return table.concat(all, "|")
      end
      local result = table.pack(pcall(f, ...))
      outcomes[#outcomes + 1] = show(...) .. " -> " ..
                                (result[1] and show(table.unpack(result, 2, result.n)) or "error")
    end )" + code + "\n";
  Scripted game(lua + "for i = 1, #outcomes do print(outcomes[i]) end");
  game.run();
  ASSERT_THAT(game.errors, IsEmpty());
  std::istringstream stock(in_stock_lua(lua + R"(return table.concat(outcomes, "\n"))"));
  std::size_t count = 0;
  for (std::string line; std::getline(stock, line);) ASSERT_EQ(game.printed.at(count++), line);
  EXPECT_EQ(count, game.printed.size());
}

TEST(Library, PatternsMatchAsInStockLua) {
  for (int seed = 1; seed <= 20; ++seed) {
    expect_as_stock("math.randomseed(" + std::to_string(seed) + R"lua()
      local items = {"a", "b", "1", " ", ".", "%a", "%D", "%s", "%w", "%p", "%(", "[ab]", "[^a]",
        "[%d-]", "[]a]", "[a-b1]", "*", "+", "-", "?", "*", "+", "()", "(a*)", "(.-)", "(%w+)", "(",
        ")", "%1", "%b()", "%f[%w]", "%f[%W]", "^", "$", "[", "%"}
      local function some(from, most)
        local parts = {}
        for i = 1, math.random(0, most) do parts[i] = from[math.random(#from)] end
        return table.concat(parts)
      end
      local function all(...)
        local found = {}
        for a, b in string.gmatch(...) do found[#found + 1] = a .. "," .. tostring(b) end
        return table.concat(found, ";")
      end
      for _ = 1, 450 do
        local text, pattern = some({"a", "a", "b", "1", " ", "(", ")", "-"}, 9), some(items, 4)
        local start = math.random(-4, 6)
        try(string.find, text, pattern, start, start == 0)
        try(string.match, text, pattern)
        try(all, text, pattern, start)
        try(string.gsub, text, pattern, some({"x", "%0", "%1", "%2", "%%", "x", "%"}, 2))
        try(string.gsub, text, pattern, {a = "A", b = false, [1] = 7}, 2)
        try(function(...) return string.gsub(text, pattern, string.upper) end, text, pattern)
      end)lua");
  }
}

TEST(Library, OtherReplacedFunctionsBehaveAsInStockLua) {
  expect_as_stock(R"lua(
    local function on_list(name, ...)
      local t = {"a", "b", "c"}
      local first, second = table[name](t, ...)
      return first, second, t[0], t[1], t[2], t[3], t[4], t[5]
    end
    for i = -1, 5 do
      try(on_list, "insert", i, "x") try(on_list, "remove", i) try(on_list, "unpack", i)
      try(on_list, "concat", "-", i) try(on_list, "concat", "-", 1, i)
      try(on_list, "move", 1, 2, i) try(string.rep, "ab", i, ",") try(string.rep, "", i, ",")
    end
    try(on_list, "insert", "x") try(on_list, "insert") try(on_list, "remove") try(table.remove, {})
    try(on_list, "concat") try(on_list, "unpack") try(table.unpack, {}, 1, 2) try(table.concat, 1)
    try(string.format, "%5s|%-3d|%%|%.2f|%q|%s", "a", 1, 0.5, "b", nil) try(string.format, "%")
    try(string.format, "%s") try(tostring, 1.0) try(tostring) try(tonumber, "ff", 16)
    try(next, {}) try(next, {5}) try(next, {5, 6}, 1) try(next, {5}, 1) 
    try(function() return pcall(error, "x", 0) end) try(pcall)
    try(function() return xpcall(error, string.upper, "x", 0) end)
    try(function() return xpcall(math.max, print, 1, 2) end)
    try(function()
      local c = coroutine.wrap(function(a) return select(2, pcall(coroutine.yield, a + 1)) end)
      return c(1), c("b"), (pcall(c))
    end)
    try(function() return coroutine.close(coroutine.running()) end)
    try(function()
      local c = coroutine.create(function() error("x", 0) end)
      return coroutine.resume(c), coroutine.close(c)
    end))lua");
}

TEST(Operators, BindAsInStockLua) {
  expect_as_stock(R"lua(
    local t = {1, 2, 3, inner = {4, 5}, ["#^"] = {6}, ["end"] = "four"}
    function t:get(key) return self[key or "inner"], "more" end
    local function same(...) return ... end
    local meta = setmetatable({}, {__len = function() return "len", 2 end,
                                   __pow = function(a, b) return type(a) .. type(b) end})
    try(function() return#t, -#t, #t*2, 2^#t, #t..#t, not#t, #t.inner+1, #t:get(), #t:get"#^" end)
    try(function() return #t["#^"], #t[ [==[end]==] ], #"a\"#", #'^\\', #[[]=]#]], #{#t, #{}} end)
    try(function() return #same{1, 2}, #(t).inner, #same(t, 1)--[[ # ]].inner --[=[ ^ ]=] end) -- #
    try(function(...) return #..., ...^3, 2^select(2, ...) end, "4", 3)
    try(function() return -2^4, 2^-2, 2^3^2, (2^3)^3, 4^.5, 1e+1^3, 0x1p-1^3, 0xe+1^3, 2^-1^3 end)
    try(function() return t.inner[1]^t:get()[1], same"2"^"3", same{2}[1]^3, 1 .. 2^3, 2^~-4 end)
    try(function() return (function() if t then for _ = 1, 2 do end return #t end end)()^3 end)
    try(function() return #meta, meta^3, 3^meta, meta^2, function() end^meta, meta^#t, #meta^3 end)
    try(function() local a = 2^3 (same)(1) local b = #"x" (same)(2) return a, b end)
    try(function() local _ENV = {list = t} goto last ::last:: return #list, 3^3 end)
    try(function() return #nil end) try(function() return #same() end) try(function() return #t^3 end)
    try(function() return {}^3 end) try(rawlen, "abc") try(rawlen, 1) try(rawlen, meta))lua");
}

TEST(Operators, AnErrorKeepsItsLineAndNamesTheValue) {
  EXPECT_THAT(error_of("local t = {}\nreturn #t.items"),
              StartsWith("game.lua:2: attempt to get length of a nil value (field 'items')"));
  EXPECT_THAT(error_of("\nreturn nothing ^ 3"),
              StartsWith("game.lua:2: attempt to perform arithmetic on a nil value"));
}

TEST(Maths, GivesThePortableBits) {
  Scripted game(R"(
    for i = 1, 1000 do
      local x = i / 1001
      print((("%a "):rep(10)):format(math.sin(99 * x), math.cos(99 * x), math.tan(x), math.asin(x),
        math.acos(x), math.atan(x, -3), math.exp(x), math.log(x), math.log(x, 3), x ^ 7.3))
    end
    for _ = 1, 1e5 do local x = math.random() assert(x ^ 2 == x * x) end)");
  game.run();
  ASSERT_THAT(game.errors, IsEmpty());
  for (int i = 1; i <= 1000; ++i) {
    const double x = i / 1001.0;
    std::ostringstream line;
    for (const double value :
         {portable::sin(99 * x), portable::cos(99 * x), portable::tan(x), portable::asin(x),
          portable::acos(x), portable::atan2(x, -3.0), portable::exp(x), portable::log(x),
          portable::log(x, 3.0), portable::pow(x, 7.3)}) {
      line << std::hexfloat << value << ' ';
    }
    ASSERT_EQ(game.printed.at(i - 1), line.str());
  }
}

TEST(Maths, AgreesWithStockLuaToTwelveDigits) {
  expect_as_stock(R"lua(
    for name in ("sin cos tan atan exp log log10 sinh cosh tanh"):gmatch("%w+") do
      for _, x in ipairs{1e-9, 0.3, 1, "2", 1000, {}} do
        try(function() return ("%.12g"):format(math[name](x)) end, name, x)
      end
    end
    try(math.log, 8, 2) try(math.log, 1000, 10) try(math.pow, 2, 10) try(math.tanh, -1e9))lua");
}

TEST(Order, KeysComeSortedAndObjectsByAge) {
  EXPECT_THAT(output_of(R"(
    local old, young = {}, function() end
    local t = {[young] = 8, [old] = 7, b = 6, a = 5, [10] = 4, [2.5] = 3, [-1] = 2, [true] = 1}
    local by_pairs, by_next = "", ""
    for _, value in pairs(t) do by_pairs = by_pairs .. value end
    for _, value in next, t do by_next = by_next .. value end
    print(by_pairs, by_next))"),
              ElementsAre("12345678\t12345678"));
}

TEST(Order, KeysMayBeRemovedDuringAWalk) {
  EXPECT_THAT(output_of(R"(
    for _, walk in ipairs{pairs, function(t) return next, t end} do
      local t, seen = {a = 1, b = 2, c = 3, d = 4}, ""
      for key in walk(t) do
        seen, t[key], t.c = seen .. key, nil, nil
        next(t)
      end
      local items = {1, 2, 3}
      for key in walk(items) do seen, items[2] = seen .. key, nil end
      print(seen, next(t))
    end)"),
              ElementsAre("abd13\tnil", "abd13\tnil"));
}

TEST(Order, SortingIsStableAndSurvivesAnyComparison) {
  EXPECT_THAT(output_of(R"(
    local t = {}
    for i = 1, 1000 do t[i] = i end
    table.sort(t, function() return math.random() < 0.5 end)
    table.sort(t)
    table.sort(t, function(a, b) return a % 2 < b % 2 end)
    print(t[1], t[2], t[500], t[501], t[1000]))"),
              ElementsAre("2\t4\t1000\t1\t999"));
}

TEST(Order, TheLengthOfAListWithHolesFollowsItsContentsAlone) {
  EXPECT_THAT(output_of(R"(
    local unlike, improper = 0, 0
    for _ = 1, 200 do
      local churned, copy = {}, {}
      for _ = 1, 100 do
        churned[math.random(40)] = math.random(5) > 1 or nil
        churned["k" .. math.random(20)] = math.random(2) > 1 or nil
      end
      for i = 40, 1, -1 do copy[i] = churned[i] end
      local n = #churned
      if n ~= #copy or n ~= rawlen(copy) or n ~= select("#", table.unpack(churned)) then
         unlike = unlike + 1 end
      if churned[n + 1] or n > 0 and not churned[n] then improper = improper + 1 end
    end
    print(unlike, improper))"),
              ElementsAre("0\t0"));
}

TEST(Order, ListsHaveTheLengthsThatScriptsCountOn) {
  EXPECT_THAT(output_of(R"(
    local grown, doubling = {}, {[math.maxinteger] = true}
    for i = 1, 300 do assert(#grown == i - 1) grown[i] = false end
    for bit = 0, 62 do doubling[1 << bit] = true end
    print(#{nil, "error"}, #{1, nil, 3}, #doubling == math.maxinteger))"),
              ElementsAre("2\t3\ttrue"));
}

TEST(Order, StatesWithOtherSeedsAndAddressesRunAlike) {
  const std::string lua = R"(
    local set, weak = {}, setmetatable({}, {__mode = "k"})
    function on_tick(tick)
      for i = 1, 20 do set[{}], set["k" .. math.random(1000)], weak[{}] = i, i, true end
      world.setState{values = {a = {}, b = {}, c = {}, d = {}}}
      local line, count = {}, 0
      for key in pairs(set) do line[#line + 1] = ("%s"):format(key) end
      for _ in pairs(weak) do count = count + 1 end
      print(count, world.getState().c, coroutine.create(print), table.concat(line, " ", #line - 30))
      world.impulse{name = "ball", impulse = {math.random(), 0, #line[1]}}
    end)";
  std::vector<std::unique_ptr<Scripted>> games;
  for (const std::uint32_t seed : {1, 1, 1, 2}) {
    games.emplace_back(std::make_unique<Scripted>(lua, kYard, Files{}, seed))->run(40);
  }
  ASSERT_THAT(games[0]->errors, IsEmpty());
  for (const int same : {1, 2}) {
    EXPECT_EQ(games[same]->printed, games[0]->printed);
    EXPECT_EQ(games[same]->room.hash(), games[0]->room.hash());
  }
  EXPECT_NE(games[3]->room.hash(), games[0]->room.hash());
}

TEST(Order, NothingShowsAnAddressOrTheClock) {
  EXPECT_THAT(error_of("('%-8p'):format({})"), HasSubstr("'%p' is not available"));
  EXPECT_THAT(error_of("math.randomseed()"), HasSubstr("number expected"));
}

TEST(Vectors, FollowTheFormulas) {
  EXPECT_THAT(
      output_of(R"(
    local a, b = vec(1, 2, 2), vec{0, 3, 4}
    print(a + b, a - {1, 1, 1}, -a, 2 * a, a / 2, a == vec(1, 2, 2), "at " .. a)
    print(a:length(), a:dot(b), a:cross(b), b:unit(), vec():unit(), a:flat(), a:lerp(b, 0.5))
    a.y = 7
    print(a.x, a[2], vec.distance({0, 0, 0}, b))
    local function near(u, v) return vec.distance(u, v) < 1e-9 end
    print(near(vec.rotate({0, 0, -1}, quat({0, 1, 0}, 1)), vec.facing{1, 0}),
          near(vec.facing{vec.yaw{3, 0, 4}}, {0.6, 0, 0.8}),
          near(vec.facing{0, math.pi / 2}, {0, 1, 0}))
    print(inspect{1, "two", at = b, [5] = {}}))"),
      ElementsAre("(1, 5, 6)\t(0, 1, 1)\t(-1, -2, -2)\t(2, 4, 4)\t(0.5, 1, 1)\ttrue\t"
                  "at (1, 2, 2)",
                  "3.0\t14\t(2, -4, 3)\t(0, 0.6, 0.8)\t(0, 0, 0)\t(1, 0, 2)\t(0.5, 2.5, 3)",
                  "1\t7\t5.0", "true\ttrue\ttrue", R"({1, "two", [5] = {}, at = (0, 3, 4)})"));
}

TEST(Rotations, FollowTheFormulas) {
  EXPECT_THAT(output_of(R"(
    local function near(u, v) assert(vec.distance(u, v) < 1e-6, tostring(u) .. tostring(v)) end
    local function any() return vec(math.random(), math.random(), math.random()) * 2 - {1, 1, 1} end
    for _ = 1, 200 do
      local axis, v, t = any(), any(), math.random()
      local a, b = quat(any(), 7 * math.random()), quat(any(), 7 * math.random())
      near(a * b * v, a * (b * v))
      near(a:inverse() * (a * v), v)
      near(a:slerp(a * quat(axis, 2), t) * v, a * quat(axis, 2 * t) * v)
      near(a:slerp(a * quat(axis, 2 * math.pi - 1), t) * v, a * quat(axis, -t) * v)
      near(a:slerp(a, t) * v, a * v)
      near(quat.lookAt(a * {0, 0, -5}, a * {0, 1, 0.3}) * v, a * v)
    end
    for _, way in ipairs{{0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {1, 0, 0}} do
      near(quat.lookAt(way) * {0, 0, -1}, way)
      near(quat.lookAt(way, way) * {0, 0, -1}, way)
    end
    near(quat.lookAt{0, -1, 0} * {1, 0, 0}, {1, 0, 0})
    near(quat({0, 1, 0}, math.pi / 2) * {0, 0, -1}, {-1, 0, 0})
    print(quat.lookAt{0, 0, 0}, world.rotation("ball"):inverse().w, world.get(2).rotation == quat()))"),
              ElementsAre("(0, 0, 0, 1)\t1.0\ttrue"));
}

}  // namespace
}  // namespace tickwire::test
