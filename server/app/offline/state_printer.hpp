#pragma once

#include <string>

#include "proto/wire/game_state.hpp"
#include "room/room.hpp"

namespace tickwire::cli {

/// The lines of `simulate`. It gathers events and results, and prints them with the next line.
class StatePrinter {
 public:
  /// Give it every snapshot.
  void add(const Snapshot& snapshot);
  void add(int line, const pb::Result& result);
  void print(const Room& room);

 private:
  GameState game_;
  std::string line_;
  std::string events_;
  std::string results_;
};

}  // namespace tickwire::cli
