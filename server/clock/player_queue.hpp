#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "proto/body_state.hpp"
#include "proto/command.pb.h"

namespace tickwire {

/// Whom a result is for. The simulation only hands it back.
enum class Sender : std::uint64_t {};

/// What players have done since the last tick, in order. Once it has grown, input allocates
/// nothing.
class PlayerQueue {
 public:
  struct Entry {
    std::unique_ptr<pb::Command> command;  // With `sender`. If it is null, this is an input.
    Sender sender{};
    PlayerId player{};
    pb::Input input;
  };

  void push(PlayerId player, const pb::Input& input);
  void push(Sender sender, pb::Command command);
  void clear();

  [[nodiscard]] std::span<const Entry> entries() const { return std::span(entries_).first(size_); }
  /// Only a room that has all but stopped gets this far behind.
  [[nodiscard]] bool full() const;

 private:
  Entry& add(std::size_t bytes);

  std::vector<Entry> entries_;  // Those beyond the size are kept for their memory.
  std::size_t size_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace tickwire
