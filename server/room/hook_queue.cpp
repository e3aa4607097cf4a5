#include "room/hook_queue.hpp"

#include <utility>

#include <fmt/core.h>

#include "common/text/input_error.hpp"
#include "scene/limits.hpp"

namespace tickwire {

void HookQueue::add(Hook hook, Transaction& transaction) {
  if (depth_ >= limits::kHookDepth) {
    throw InputError(
        fmt::format("hooks have caused each other {} times in a row, which looks like "
                    "an endless loop",
                    limits::kHookDepth));
  }
  transaction.on_commit([this, hook = std::move(hook)]() mutable { add(std::move(hook)); });
}

void HookQueue::add(Hook hook) { due_.push_back({std::move(hook), depth_ + 1}); }

void HookQueue::run(Rules* rules) {
  if (rules == nullptr) due_.clear();
  if (depth_ > 0) return;
  while (!due_.empty()) {
    const Due next = std::move(due_.front());
    due_.pop_front();
    depth_ = next.depth;
    next.hook(*rules);
  }
  depth_ = 0;
}

}  // namespace tickwire
