#pragma once

#include <deque>
#include <functional>

#include "room/commands/transaction.hpp"
#include "room/rules.hpp"

namespace tickwire {

/// The hooks that are due, in order. They wait until the command or hook that caused them is over.
class HookQueue {
 public:
  using Hook = std::function<void(Rules&)>;

  /// Takes effect on commit. Throws InputError if hooks keep causing each other.
  void add(Hook hook, Transaction& transaction);
  void add(Hook hook);
  void clear() { due_.clear(); }

  /// Runs every hook, and those that they cause. From within a hook it does nothing.
  void run(Rules* rules);

 private:
  struct Due {
    Hook hook;
    int depth;
  };

  std::deque<Due> due_;
  int depth_ = 0;  // Of the hook that is running: 1 if no other hook caused it.
};

}  // namespace tickwire
