#include "app/offline/commands_file.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "common/text/text.hpp"
#include "proto/json/json.hpp"
#include "scene/files.hpp"

namespace tickwire::cli {
namespace {

std::vector<ScriptedCommand> read_commands(std::string_view rest) {
  std::vector<ScriptedCommand> commands;
  rest = without_byte_order_mark(rest);
  for (int line = 1; !rest.empty(); ++line) {
    const std::string_view text = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(text.size());
    rest.remove_prefix(std::min<std::size_t>(rest.starts_with("\r\n") ? 2 : 1, rest.size()));
    const std::size_t start = text.find_first_not_of(" \t");
    if (start == std::string_view::npos || text.substr(start).starts_with("//")) continue;
    pb::Command& command = commands.emplace_back(ScriptedCommand{.line = line}).command;
    read_json(text, command, line);
    if (command.tick() == 0) {
      throw InputError(fmt::format(R"(line {}: needs a "tick"; the first step is tick 1)", line));
    }
  }
  std::ranges::stable_sort(commands, {}, [](const auto& each) { return each.command.tick(); });
  return commands;
}

}  // namespace

std::vector<ScriptedCommand> read_commands_file(const std::string& path) {
  return within([&] { return path; }, [&] { return read_commands(read_file(path)); });
}

}  // namespace tickwire::cli
