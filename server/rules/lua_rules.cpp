#include <array>
#include <optional>
#include <utility>

#include "rules/bridge/to_lua.hpp"
#include "rules/program.hpp"
#include "rules/sandbox/text.hpp"
#include "rules/script.hpp"

namespace tickwire::rules {
namespace {

// clang-format off
enum Hook : std::uint8_t {
  kStart, kRestore, kReload, kJoin, kLeave, kInput, kMessage, kTick, kContact,
  kContactEnd, kTrigger, kTriggerExit, kJointBroken, kLeftWorld, kTimers};
constexpr std::array<const char*, kTimers> kHookNames{
  "on_start", "on_restore", "on_reload", "on_join", "on_leave", "on_input", "on_message", "on_tick",
  "on_contact", "on_contact_end", "on_trigger", "on_trigger_exit", "on_joint_broken",
  "on_left_world"};
// clang-format on

constexpr std::int64_t kStepsToStart = 50'000'000;  // Enough to generate a level.
constexpr std::int64_t kStepsATick = 2'000'000;     // About as long as the tick itself.

/// A hook's steps in each tick. Each has its own, so that a broken one cannot starve the others.
class Account {
 public:
  Allowance& allowance(Tick tick) {
    if (tick == tick_) return allowance_;
    const bool overran = allowance_.steps < 0 || allowance_.cpu_time.count() < 0;
    overruns_ = overran && tick == tick_ + 1 ? overruns_ + 1 : 0;
    tick_ = tick;
    const bool lean = overruns_ >= kOverrunsToBeLean && overruns_ % kTicksToRetry != 0;
    return allowance_ = Allowance(lean ? kStepsATick / 20 : kStepsATick);
  }

 private:
  // A hook that loops in every tick would otherwise take a whole core.
  static constexpr int kOverrunsToBeLean = 3;
  static constexpr int kTicksToRetry = 60;

  Tick tick_ = ~Tick{0};
  std::int64_t overruns_ = 0;  // In a row.
  Allowance allowance_;
};

class LuaRules final : public Rules {
 public:
  LuaRules(std::shared_ptr<const Script> script, Room& room, RulesOptions options)
      : script_(std::move(script)),
        room_(&room),
        seed_(options.seed),
        log_(room, std::move(options)) {}

  void on_start() override {
    former_players_.reset();
    start();
  }

  void on_restore(const std::vector<FormerPlayer>& players) override {
    former_players_ = players;
    start();
  }

  void on_join(const pb::Player& player) override {
    call(kJoin, [&](lua_State* lua) { push_player(lua, player); });
  }

  void on_leave(const pb::Player& player, const google::protobuf::Struct& state) override {
    // The player's table must go even if no hook wants it, and even if the hook has no steps left.
    Allowance allowance(kStepsATick);
    int leaver = LUA_NOREF;
    check(program_->sandbox().call(allowance, [&](lua_State* lua) {
      push_leaver(lua, player, state);
      leaver = luaL_ref(lua, LUA_REGISTRYINDEX);
    }));
    call(kLeave, [&](lua_State* lua) { lua_rawgeti(lua, LUA_REGISTRYINDEX, leaver); });
    luaL_unref(program_->sandbox().state(), LUA_REGISTRYINDEX, leaver);
  }

  void on_input(const pb::Input& input) override {
    call(kInput, [&](lua_State* lua) {
      push_player(lua, input.player());
      push_input(lua, input);
    });
  }

  void on_message(const pb::GameMessage& message) override {
    // Reading it is free, so that one client's large messages cannot use up the steps of others'.
    Allowance& allowance = accounts_[kMessage].allowance(room_->tick());
    allowance.steps += 2 * static_cast<std::int64_t>(message.ByteSizeLong());
    call(kMessage, allowance, [&](lua_State* lua) {
      push_player(lua, message.player());
      push_text(lua, message.type());
      push_message(lua, message.data());
    });
  }

  void on_tick(Tick tick) override {
    // If on_reload or a timer resets the room, the rest of this program must not meet the new
    // world.
    const auto same_world = [this, resets = room_->resets()] { return room_->resets() == resets; };
    if (script_->version() != version_) reload();
    program_->timers().run_due(accounts_[kTimers].allowance(room_->tick()), same_world,
                               [&](const std::string& error) { log_.error(error); });
    if (!same_world()) return;
    call(kTick, [&](lua_State* lua) { lua_pushinteger(lua, static_cast<lua_Integer>(tick)); });
    program_->timers().advance();
  }

  void on_event(const pb::Event& event) override {
    switch (event.kind_case()) {
      case pb::Event::kContactBegin:
        return on_contact(kContact, event.contact_begin());
      case pb::Event::kContactEnd:
        return on_contact(kContactEnd, event.contact_end());
      case pb::Event::kTriggerEnter:
        return on_trigger(kTrigger, event.trigger_enter());
      case pb::Event::kTriggerExit:
        return on_trigger(kTriggerExit, event.trigger_exit());
      case pb::Event::kJointBroken:
        return call(kJointBroken, [&](lua_State* lua) { push_message(lua, event.joint_broken()); });
      case pb::Event::kLeftWorld:
        return call(kLeftWorld, [&](lua_State* lua) { push_message(lua, event.left_world()); });
      default:
        return;
    }
  }

 private:
  void start() {
    // A script may reset its room, so the starts of one tick share an allowance.
    if (std::exchange(start_tick_, room_->tick()) != room_->tick())
      start_ = Allowance(kStepsToStart);
    start_.steps -= kStepsATick;
    if (start_.steps < 0) return log_.error("the room is reset too often in one tick");
    program_ = std::make_unique<Program>(*room_, log_, seed_);
    seed_ += lua_Integer{1} << 32;  // The next match differs, also from those of other seeds.
    // An edit that has not been taken up yet counts, unless it is broken.
    const std::uint64_t version = script_->version();
    const bool edited = std::exchange(version_, version) != version;
    const bool loaded = ((edited || !sources_) && load(script_->sources())) ||
                        (sources_ && load(std::exchange(sources_, nullptr)));
    if (loaded) call_first_hook();
  }

  /// Says whether the top level ran to its end.
  bool load(std::shared_ptr<const Sources> sources) {
    const std::string error = program_->load(sources, kHookNames, start_);
    if (!error.empty()) {
      log_.error(sources_ ? "keeping the old script: " + error : error);
      return false;
    }
    sources_ = std::move(sources);
    return true;
  }

  void call_first_hook() {
    if (!former_players_) return call(kStart, start_, [](lua_State* /*lua*/) {});
    check(program_->sandbox().call(start_, [&](lua_State* lua) {
      if (!push_global(lua, kHookNames[kRestore])) {
        if (!push_global(lua, kHookNames[kStart])) return;
        lua_pop(lua, 1);
        return log_.warn("a restored room does not run on_start, and there is no on_restore");
      }
      lua_newtable(lua);
      lua_Integer count = 0;
      for (const FormerPlayer& former : *former_players_) {
        push_leaver(lua, former.player, former.state);
        lua_rawseti(lua, -2, ++count);
      }
    }));
    former_players_.reset();
  }

  void reload() {
    version_ = script_->version();
    log_.forget_errors();
    accounts_ = {};
    start_ = Allowance(kStepsToStart);
    const bool started = sources_ != nullptr;
    if (!load(script_->sources())) return;
    if (started) return call(kReload, start_, [](lua_State* /*lua*/) {});
    call_first_hook();
    // Players may have come while there was no script to hear of it.
    pb::Command query;
    query.mutable_get_players();
    const pb::Result present = room_->apply(query);
    for (const pb::Player& player : present.players()) on_join(player);
  }

  void on_contact(Hook hook, const pb::Event::Contact& contact) {
    call(hook, [&](lua_State* lua) {
      push_message(lua, contact.a());
      push_message(lua, contact.b());
      push_message(lua, contact);
    });
  }

  void on_trigger(Hook hook, const pb::Event::Trigger& trigger) {
    call(hook, [&](lua_State* lua) {
      push_message(lua, trigger.trigger());
      push_message(lua, trigger.body());
    });
  }

  template <class Push>
  void call(Hook hook, const Push& push_arguments) {
    call(hook, accounts_.at(hook).allowance(room_->tick()), push_arguments);
  }

  template <class Push>
  void call(Hook hook, Allowance& allowance, const Push& push_arguments) {
    check(program_->sandbox().call(allowance, [&](lua_State* lua) {
      if (push_global(lua, kHookNames.at(hook))) push_arguments(lua);
    }));
  }

  void check(const std::string& error) {
    if (!error.empty()) log_.error(error);
  }

  std::shared_ptr<const Script> script_;
  Room* room_;
  lua_Integer seed_;
  ScriptLog log_;
  std::unique_ptr<Program> program_;
  std::uint64_t version_ = 0;
  std::shared_ptr<const Sources> sources_;                   // The last that loaded, if any has.
  std::optional<std::vector<FormerPlayer>> former_players_;  // Until on_restore has heard of them.
  Allowance start_{kStepsToStart};
  Tick start_tick_ = 0;
  std::array<Account, kTimers + 1> accounts_;
};

}  // namespace
}  // namespace tickwire::rules

std::unique_ptr<tickwire::Rules> tickwire::make_rules(std::shared_ptr<const Script> script,
                                                      Room& room, RulesOptions options) {
  return std::make_unique<rules::LuaRules>(std::move(script), room, std::move(options));
}
