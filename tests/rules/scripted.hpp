#pragma once

#include <map>

#include "rules/script.hpp"
#include "tests/room/playing.hpp"
#include "tests/support/temp_dir.hpp"

namespace tickwire::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

using Lines = std::vector<std::string>;
using Files = std::map<std::string, std::string>;

/// A floor, a ball above it, and characters for those who join.
inline const std::string kYard =
    on_earth(kFloor + R"(,{"name":"ball","position":[10,2,0],"reportContacts":true,)" + kBall + "}",
             R"(,"avatar":"player","prefabs":{"player":{"character":{},"position":[0,0.9,0],
                "shape":{"capsule":{"radius":0.4,"height":1.8}}}})");

/// A room whose rules are in game.lua, with what they print and their errors.
struct Scripted : Playing {
  explicit Scripted(const std::string& lua, const std::string& scene = kYard,
                    const Files& modules = {}, std::uint32_t seed = 0)
      : Playing(scene) {
    for (const auto& [name, text] : modules) {
      std::filesystem::create_directories((folder.path() / name).parent_path());
      folder.write(name, text);
    }
    script = std::make_shared<Script>(folder.write("game.lua", lua));
    const auto log = [this](RulesOptions::Level level, std::string_view text) {
      using enum RulesOptions::Level;
      (level == kInfo ? printed : level == kWarning ? warnings : errors).emplace_back(text);
    };
    room.set_rules(make_rules(script, room,
                              {.seed = seed, .on_error = [this] { ++error_count; }, .log = log}));
  }

  void edit(const std::string& lua, const std::string& file = "game.lua") {
    folder.write(file, lua);
    script->reload();
  }

  TempDir folder;
  std::shared_ptr<Script> script;
  Lines printed;
  Lines warnings;
  Lines errors;
  int error_count = 0;
};

/// What a script that has no errors prints in its first ticks.
inline Lines output_of(const std::string& lua, int ticks = 1) {
  Scripted game(lua);
  game.run(ticks);
  EXPECT_THAT(game.errors, IsEmpty());
  return game.printed;
}

/// Of the code as the body of on_tick, which starts on line 1.
inline std::string error_of(const std::string& lua) {
  Scripted game("function on_tick() " + lua + "\nend");
  game.run();
  return game.errors.empty() ? "no error" : game.errors[0];
}

}  // namespace tickwire::test
