// The C++ client library, as an admin that the wide benchmark drives. client.mjs is its twin.
// Usage: wide_client ADDRESS ENCODING TOKEN
// It joins, and then obeys lines of "send FILE" (commands, one a line) and "follow SNAPSHOTS".
// After each of those it prints the processor milliseconds that it took.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "client-cli/waiting.hpp"
#include "proto/json/json.hpp"
#include "tests/bench/cpu_time.hpp"

namespace tickwire {
namespace {

using cli::wait_until;
using client::Client;

double send(Client& client, const std::string& file) {
  std::vector<pb::Command> commands;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) read_json(line, commands.emplace_back());
  const double start = cpu_ms();
  std::size_t answers = 0;
  for (pb::Command& command : commands) {
    client.send(std::move(command), [&](const pb::Result& result) {
      if (!result.error().empty()) throw std::runtime_error(result.error());
      ++answers;
    });
  }
  wait_until(client, [&] { return answers == commands.size(); });
  return cpu_ms() - start;
}

double follow(Client& client, std::uint64_t snapshots) {
  client.update();
  const double start = cpu_ms();
  const std::uint64_t last = client.status().snapshots_received + snapshots;
  wait_until(client, [&] { return client.status().snapshots_received >= last; });
  return cpu_ms() - start;
}

void run(const std::string& address, const std::string& encoding, const std::string& token) {
  client::Options options{.address = client::Address::parse(address), .role = pb::ADMIN};
  options.token = token;
  if (!pb::Encoding_Parse(encoding, &options.encoding)) throw std::invalid_argument(encoding);
  const double start = cpu_ms();
  Client client(options);
  wait_until(client, [&] {
    return options.encoding == pb::NO_FRAMES ? client.status().welcome.has_value()
                                             : client.world().ready();
  });
  std::cout << cpu_ms() - start << '\n';
  for (std::string verb, rest; std::cin >> verb && std::getline(std::cin >> std::ws, rest);) {
    std::cout << (verb == "send" ? send(client, rest) : follow(client, std::stoul(rest))) << '\n';
  }
}

}  // namespace
}  // namespace tickwire

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("Usage: wide_client ADDRESS ENCODING TOKEN");
  tickwire::run(argv[1], argv[2], argv[3]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
