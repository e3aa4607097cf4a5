#include "rules/timers.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "rules/sandbox/text.hpp"

namespace tickwire::rules {
namespace {

constexpr std::size_t kMostTimers = 100'000;
constexpr double kLongestDelay = 1e12;

/// Rounded to whole ticks, and never sooner than the next.
std::int64_t check_delay(lua_State* lua) {
  const double ticks = luaL_checknumber(lua, 1);
  luaL_argcheck(lua, ticks >= 0, 1, "must be a number of ticks, 0 or more");
  return std::llround(std::clamp(ticks, 1.0, kLongestDelay));
}

}  // namespace

Timers& Timers::of(lua_State* lua) {
  return *static_cast<Timers*>(lua_touserdata(lua, lua_upvalueindex(1)));
}

void Timers::open(lua_State* lua) {
  static constexpr auto kStart = [](lua_State* thread, bool repeats) {
    const std::int64_t delay = check_delay(thread);
    luaL_checktype(thread, 2, LUA_TFUNCTION);
    lua_settop(thread, 2);
    of(thread).add(thread, delay, repeats);
    return 1;
  };
  const auto define = [&](const char* name, lua_CFunction function) {
    lua_pushlightuserdata(lua, this);
    lua_pushcclosure(lua, function, 1);
    lua_setglobal(lua, name);
  };
  define("after", [](lua_State* thread) { return kStart(thread, false); });
  define("every", [](lua_State* thread) { return kStart(thread, true); });
  define("cancel", [](lua_State* thread) {
    const Id id = luaL_optinteger(thread, 1, 0);
    if (id < of(thread).next_id_) of(thread).cancel(id, id + 1);
    return 0;
  });
  define("wait", [](lua_State* thread) {
    const std::int64_t delay = check_delay(thread);
    Timers& timers = of(thread);
    if (!timers.sandbox_->can_put_aside(thread)) {
      fail(thread, "only a hook or a timer can wait: not a coroutine, nor a file's top level");
    }
    charge(thread, Budget::kStepsAnError);
    lua_pushthread(thread);
    timers.add(thread, delay, false);
    return timers.sandbox_->put_aside(thread);
  });
}

void Timers::add(lua_State* lua, std::int64_t delay, bool repeats) {
  charge(lua, 50);
  if (timers_.size() >= kMostTimers) fail(lua, fmt::format("over {} timers", kMostTimers));
  const Timer timer{now_ + delay, repeats ? delay : 0, luaL_ref(lua, LUA_REGISTRYINDEX)};
  timers_.emplace(next_id_, timer);
  queue_.emplace(timer.due, next_id_);
  lua_pushinteger(lua, next_id_++);
}

void Timers::cancel(Id first, Id end) {
  for (auto at = timers_.lower_bound(first); at != timers_.end() && at->first < end;) {
    queue_.erase({at->second.due, at->first});
    luaL_unref(sandbox_->state(), LUA_REGISTRYINDEX, at->second.work);
    at = timers_.erase(at);
  }
}

void Timers::run_due(Allowance& allowance,
                     const std::function<void(const std::string&)>& on_error) {
  lua_State* registry = sandbox_->state();
  // A timer that starts with half of the allowance is not cut short for the sake of the others.
  while (!queue_.empty() && queue_.begin()->first <= now_ &&
         allowance.steps > allowance.granted / 2 && allowance.cpu_time.count() > 0) {
    const Id id = queue_.extract(queue_.begin()).value().second;
    Timer& timer = timers_.at(id);
    const bool repeats = timer.period != 0;
    if (repeats) queue_.emplace(timer.due = now_ + timer.period, id);
    const int work = timer.work;
    std::string error;
    // On the stack, a thread outlives the cancelling of its timer.
    if (lua_rawgeti(registry, LUA_REGISTRYINDEX, work) == LUA_TTHREAD) {
      error = sandbox_->resume(allowance, lua_tothread(registry, -1));
      lua_pop(registry, 1);
    } else {
      lua_pop(registry, 1);
      error = sandbox_->call(allowance,
                             [&](lua_State* lua) { lua_rawgeti(lua, LUA_REGISTRYINDEX, work); });
    }
    if (!repeats) cancel(id, id + 1);
    if (!error.empty()) on_error(error);
  }
}

}  // namespace tickwire::rules
