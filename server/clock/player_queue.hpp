#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

#include "common/body_state.hpp"
#include "proto/command.pb.h"
#include "proto/wire/input.hpp"

namespace tickwire {

/// Whom a result is for. The simulation only hands it back.
enum class Sender : std::uint64_t {};

/// What players have done since the last tick, in order. One thread pushes while another drains,
/// with no lock. It is a ring that grows when it is full, and from then on input allocates nothing.
class PlayerQueue {
 public:
  struct Entry {
    std::unique_ptr<pb::Command> command;  // It comes with `sender`. Null means an input.
    Sender sender{};
    PlayerId player{};
    PlainInput input;
  };

  PlayerQueue();

  void push(PlayerId player, const PlainInput& input);
  void push(Sender sender, pb::Command command);
  /// Only the thread that pushes may ask. Only a room that has all but stopped gets this far
  /// behind.
  [[nodiscard]] bool full() const;

  /// Takes out what was there at the call.
  void drain(const std::function<void(const Entry&)>& take);

 private:
  struct Node : Entry {
    Node* next = this;
    std::uint64_t bytes_so_far = 0;  // This sums all that were ever pushed, up to this one.
  };

  /// Returns the node after the newest, which the other thread cannot see yet.
  Node& prepare(std::size_t bytes);

  std::deque<Node> nodes_;
  // Those after the first of these, up to the second, are waiting.
  std::atomic<Node*> taken_;
  std::atomic<Node*> newest_;
};

}  // namespace tickwire
