#include "client-cli/flags.hpp"

#include <cstdlib>
#include <vector>

#include <fmt/core.h>

#include "common/auth/secret.hpp"
#include "tickwire/trust.hpp"

namespace tickwire::cli {

constexpr double kFarthest = 1e6;
constexpr const char* kAddressHelp =
    "The server's game port, after tls:// for TLS (default 127.0.0.1, at TICKWIRE_PORT or 7777)";

client::Address server_address(const Arguments& given) {
  client::Address address =
      client::Address::parse(given.address.value_or(variable("TICKWIRE_PORT").value_or("7777")));
  if (address.tls || !given.tls.ca_file.empty() || !given.tls.name.empty()) {
    address.tls = given.tls;
    if (given.tls.ca_file.empty()) address.tls->ca_file = variable("TICKWIRE_TLS_CA").value_or("");
  } else if (const auto own = variable("TICKWIRE_TLS_CERT"); own && !given.address) {
    address.tls = {.pinned_file = *own};
  }
  // A bad file is bad usage, which a connection would report as a failure of its own.
  if (address.tls) client::Trust(address.host, *address.tls);
  return address;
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

void add_stream(CLI::App& command, Arguments& given) {
  add_choice(command, "--encoding", given.connection.encoding,
             {{"packed", pb::PACKED}, {"plain", pb::PLAIN}}, "Of snapshots (default packed)");
  command
      .add_option("--max-rate", given.connection.max_rate,
                  "The most snapshots a second (default one each tick)")
      ->check(from_to(1, 1e6))
      ->type_name("HZ");
  command
      .add_option("--view-radius", given.connection.view_radius,
                  "In a room with a view radius, see less far than that")
      ->check(from_to(0.001, kFarthest))
      ->type_name("METRES");
}

void add_camera(CLI::App& command, Arguments& given) {
  using Numbers = std::vector<float>;
  command
      .add_option_function<Numbers>(
          "--camera",
          [&given](const Numbers& at) {
            given.connection.camera = {at[0], at[1], at[2]};
          },
          "In a room with a view radius, the middle of the view (default 0,0,0)")
      ->delimiter(',')
      ->expected(3)
      ->allow_extra_args(false)
      ->check(from_to(-kFarthest, kFarthest))
      ->type_name("X,Y,Z");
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
  command
      .add_option("--tls-ca", given.tls.ca_file,
                  "Use TLS, trusting only these PEM certificates (default TICKWIRE_TLS_CA, or else "
                  "the system's)")
      ->type_name("FILE");
  command
      .add_option("--tls-name", given.tls.name,
                  "Use TLS, expecting a certificate for this name (default the host)")
      ->type_name("NAME");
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
