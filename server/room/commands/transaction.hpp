#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace tickwire {

/// Makes a command or a batch land whole or not at all. The physics world cannot undo, so handlers
/// first do all that can fail, on the rosters alone, and leave their work on the world for later.
class Transaction {
 public:
  using Action = std::function<void()>;

  /// Runs, in order, once every command has been accepted. It must not fail.
  void on_commit(Action action) { effects_.push_back(std::move(action)); }
  /// Runs, in reverse order, if any command is refused.
  void on_abort(Action action) { undos_.push_back(std::move(action)); }

  /// Changes `target` at once, and changes it back on abort.
  template <class T>
  void assign(T& target, T value) {
    on_abort([&target, old = std::exchange(target, std::move(value))] { target = old; });
  }

  void commit() {
    for (const Action& effect : effects_) effect();
  }

  void abort() {
    for (; !undos_.empty(); undos_.pop_back()) undos_.back()();
  }

 private:
  std::vector<Action> effects_;
  std::vector<Action> undos_;
};

}  // namespace tickwire
