#include <iostream>
#include <sstream>

#include "client-cli/admin.hpp"
#include "client-cli/commands.hpp"
#include "client-cli/output.hpp"
#include "client-cli/waiting.hpp"
#include "proto/json/json.hpp"

namespace tickwire::cli {
namespace {

pb::Command read_command(std::string json) {
  if (json == "-") json = (std::ostringstream() << std::cin.rdbuf()).str();
  pb::Command command;
  within([] { return "the command"; }, [&] { read_json(json, command); });
  return command;
}

void carry_out(client::Options connection, pb::Command command) {
  become_admin(connection);
  connection.encoding = pb::NO_FRAMES;

  client::Client client(std::move(connection));
  pb::Result result;
  bool answered = false;
  client.send(std::move(command), [&](const pb::Result& reply) {
    result = reply;
    answered = reply.error() != client::Client::kLost;
  });
  wait_until(client, [&] { return answered; });
  print(to_json(result) + "\n");
  if (!result.error().empty()) throw std::runtime_error(client::printable(result.error()));
}

}  // namespace

void send(client::Options connection, const std::string& command_json) {
  carry_out(std::move(connection), read_command(command_json));
}

void kick(client::Options connection, const KickOptions& options) {
  pb::Command command;
  command.mutable_leave()->set_player(options.player);
  command.mutable_leave()->set_reason(options.reason);
  connection.mode = pb::Hello::JOIN_ONLY;
  carry_out(std::move(connection), std::move(command));
}

}  // namespace tickwire::cli
