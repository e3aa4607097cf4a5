#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

#include "common/body_state.hpp"
#include "proto/command.pb.h"

namespace tickwire {

/// Whom a result is for. The simulation only hands it back.
enum class Sender : std::uint64_t {};

/// What players have done since the last tick, in order. One thread pushes while another drains,
/// with no lock. It is a ring that grows when it is full, and from then on input allocates nothing.
class PlayerQueue {
 public:
  struct Entry {
    std::unique_ptr<pb::Command> command;  // With `sender`. If it is null, this is an input.
    Sender sender{};
    PlayerId player{};
    pb::Input input;
  };

  PlayerQueue();

  void push(PlayerId player, const pb::Input& input);
  void push(Sender sender, pb::Command command);
  /// For the thread that pushes. Only a room that has all but stopped gets this far behind.
  [[nodiscard]] bool full() const;

  /// Takes out what was there at the call.
  void drain(const std::function<void(const Entry&)>& take);

 private:
  struct Link : Entry {
    Link* next = this;
    std::uint64_t bytes_so_far = 0;  // Of all that were ever pushed, up to this one.
  };

  /// The one after the newest, which the other thread cannot see yet.
  Link& prepare(std::size_t bytes);

  std::deque<Link> links_;
  // Those after the first of these, up to the second, are waiting.
  std::atomic<Link*> taken_;
  std::atomic<Link*> newest_;
};

}  // namespace tickwire
