#include "client-cli/flags.hpp"

#include <cstdlib>

#include <fmt/core.h>

namespace tickwire::cli {

constexpr const char* kAddressHelp =
    "The server's game port (default 127.0.0.1, at TICKWIRE_PORT or 7777)";

std::string default_address() {
  const char* port = std::getenv("TICKWIRE_PORT");
  return port != nullptr && *port != '\0' ? port : client::Address{}.text();
}

CLI::Validator from_to(double least, double most) {
  return {[=](const std::string& text) {
            char* end = nullptr;
            const double value = std::strtod(text.c_str(), &end);
            const bool fits = *end == '\0' && value >= least && value <= most;
            return fits ? "" : fmt::format("must be a number from {} to {}", least, most);
          },
          ""};
}

void add_encoding(CLI::App& command, Arguments& given) {
  add_choice(command, "--encoding", given.connection.encoding,
             {{"packed", pb::PACKED}, {"plain", pb::PLAIN}}, "Of snapshots (default packed)");
}

void add_address(CLI::App& command, Arguments& given) {
  command.add_option("address", given.address, kAddressHelp)->type_name("HOST:PORT");
}

CLI::Option* add_duration(CLI::App& command, const std::string& flag, client::Seconds& target,
                          double unit, const std::string& help) {
  return command
      .add_option_function<double>(
          flag, [&target, unit](double count) { target = client::Seconds(count * unit); }, help)
      ->type_name(unit == 1 ? "S" : "MS");
}

void add_seconds(CLI::App& command, std::optional<double>& seconds) {
  command.add_option("--seconds", seconds, "Stop after this long (default never)")
      ->check(from_to(0.001, kYear))
      ->type_name("S");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& summary,
                      Arguments& given) {
  CLI::App& command = *app.add_subcommand(name, summary);
  add_address(command, given);
  add_duration(command, "--timeout", given.connection.timeout, 1,
               "Give up when the server is silent for this long (default 10)")
      ->check(from_to(0.1, kYear));
  command
      .add_option("--token", given.connection.token,
                  "For a server that needs a join token (default TICKWIRE_JOIN_TOKEN)")
      ->type_name("TOKEN");
  return command;
}

void add_room(CLI::App& command, Arguments& given, bool looks_on) {
  client::Options& connection = given.connection;
  CLI::Option* room =
      command
          .add_option("--room", connection.room,
                      looks_on ? "An open room (default \"default\")"
                               : "The room to join, or else create (default \"default\")")
          ->type_name("NAME");
  command.add_option("--scene", connection.scene, "Create the room from this scene if need be")
      ->type_name("NAME");
  CLI::Option* create =
      command.add_flag("--create")->description("Create a room; the server names it if need be");
  const CLI::Option* quick = command.add_flag("--quick")
                                 ->description("Take the fullest room with a free seat")
                                 ->excludes(room, create);
  command.add_flag("--unlisted", connection.unlisted, "Keep a new room out of the list");
  command.parse_complete_callback([=, &connection] {
    if (looks_on && connection.scene.empty()) connection.mode = pb::Hello::JOIN_ONLY;
    if (*create) connection.mode = pb::Hello::CREATE_ONLY;
    if (*quick) connection.mode = pb::Hello::QUICK;
  });
}

}  // namespace tickwire::cli
