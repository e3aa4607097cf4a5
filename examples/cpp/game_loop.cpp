// A game loop that follows a server for one second: game_loop [HOST:PORT]
#include <iostream>
#include <thread>

#include "tickwire/client.hpp"

using namespace std::chrono_literals;
using namespace tickwire::client;

int main(int argc, char** argv) {
  Client client({.address = Address::parse(argc > 1 ? argv[1] : "localhost")});
  for (int frame = 0; frame < 60 && client.update(); frame += client.world().ready() ? 1 : 0) {
    for (const Body* body : client.world().moved()) {
      std::cout << body->name() << " is at height " << body->pose.position.y << '\n';
    }
    std::this_thread::sleep_for(16ms);  // Your renderer goes here.
  }
  if (const auto& closed = client.status().closed) std::cerr << closed->what() << '\n';
  return client.status().closed ? 1 : 0;
}
