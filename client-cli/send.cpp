#include <iostream>
#include <sstream>

#include "client-cli/admin.hpp"
#include "client-cli/commands.hpp"
#include "client-cli/output.hpp"
#include "client-cli/waiting.hpp"
#include "proto/json.hpp"

namespace tickwire::cli {
namespace {

pb::Command read_command(std::string json) {
  if (json == "-") json = (std::ostringstream() << std::cin.rdbuf()).str();
  pb::Command command;
  within([] { return "the command"; }, [&] { read_json(json, command); });
  return command;
}

}  // namespace

void send(client::Options connection, const std::string& command_json) {
  pb::Command command = read_command(command_json);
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

}  // namespace tickwire::cli
