#include <algorithm>

#include <fmt/core.h>

#include "client-cli/admin.hpp"
#include "client-cli/commands.hpp"
#include "client-cli/output.hpp"
#include "client-cli/waiting.hpp"
#include "proto/json/json.hpp"

namespace tickwire::cli {
namespace {

std::string table(const pb::RoomList& list) {
  std::size_t name_width = 4;
  std::size_t scene_width = 5;
  for (const pb::RoomInfo& room : list.rooms()) {
    name_width = std::max(name_width, room.name().size());
    scene_width = std::max(scene_width, room.scene().size());
  }
  std::string text;
  const auto row = [&](std::string_view name, std::string_view scene, const auto&... numbers) {
    text += fmt::format("{:<{}}  {:<{}}", client::printable(name), name_width,
                        client::printable(scene), scene_width);
    text += fmt::format("  {:>7}  {:>5}  {:>10}  {}{}\n", numbers...);
  };
  row("ROOM", "SCENE", "PLAYERS", "SEATS", "SPECTATORS", "TICK", "");
  for (const pb::RoomInfo& room : list.rooms()) {
    row(room.name(), room.scene(), room.players(), room.seats(), room.spectators(), room.tick(),
        room.paused() ? " (paused)" : "");
  }
  text += "\nScenes:";
  for (const std::string& scene : list.scenes()) text.append(" ").append(client::printable(scene));
  return text + "\n";
}

std::string players_of(const pb::RoomInfo& room) {
  if (room.roster().empty()) return {};
  std::string text =
      fmt::format("\nPlayers in {}:\n    ID   SEAT  LINK  NAME\n", client::printable(room.name()));
  for (const pb::Player& player : room.roster()) {
    text += fmt::format("{:>6}  {:>5}  {:<4}  {}\n", player.id(), player.seat(),
                        player.away() ? "away" : "up", client::printable(player.name()));
  }
  return text;
}

struct Listing {
  pb::RoomList list;
  std::string trouble;
};

Listing ask_for_rooms(client::Options connection) {
  connection.encoding = pb::NO_FRAMES;
  client::Client client(std::move(connection));
  pb::RoomList list;
  bool answered = false;
  client.list_rooms([&](const pb::RoomList& answer) {
    list = answer;
    answered = true;
  });
  wait_until(client, [&] { return answered; });
  return {std::move(list), client.status().welcome.value_or(pb::Welcome{}).trouble()};
}

}  // namespace

void rooms(client::Options connection, const RoomsOptions& options) {
  if (options.all) become_admin(connection);
  const pb::RoomList list = ask_for_rooms(std::move(connection)).list;
  print(options.json ? to_json(list) + "\n" : table(list));
}

void status(client::Options connection, bool json) {
  become_admin(connection);
  const auto [list, trouble] = ask_for_rooms(std::move(connection));
  print(json ? to_json(list) + "\n" : table(list));
  if (!json) {
    for (const pb::RoomInfo& room : list.rooms()) print(players_of(room));
  }
  std::string problems = trouble;
  for (const std::string& warning : list.warnings()) {
    problems.append(problems.empty() ? "" : "; ").append(warning);
  }
  if (!problems.empty()) throw std::runtime_error(client::printable(problems));
}

}  // namespace tickwire::cli
