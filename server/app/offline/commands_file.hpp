#pragma once

#include <string>
#include <vector>

#include "proto/command.pb.h"

namespace tickwire::cli {

struct ScriptedCommand {
  int line = 0;
  pb::Command command;
};

/// One command a line. They come back by tick, and within a tick in the file's order.
/// Throws an InputError that names the file and the line.
std::vector<ScriptedCommand> read_commands_file(const std::string& path);

}  // namespace tickwire::cli
