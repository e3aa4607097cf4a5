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
  if (depth_ > 0 && caused_ >= limits::kWaitingHooks) {
    throw InputError(fmt::format("hooks have caused {} more, which all still wait", caused_));
  }
  transaction.on_commit([this, hook = std::move(hook)]() mutable { add(std::move(hook)); });
}

void HookQueue::add(Hook hook) {
  due_.push_back({std::move(hook), depth_ + 1});
  if (depth_ > 0) ++caused_;
}

void HookQueue::add_urgent(Hook hook) { due_.push_front({std::move(hook), 1, true}); }

void HookQueue::clear() {
  due_.clear();
  caused_ = 0;
}

void HookQueue::run(Rules* rules) { run(rules, limits::kWaitingHooks); }

void HookQueue::drain(Rules* rules) { run(rules, 0); }

void HookQueue::run(Rules* rules, std::size_t most_left) {
  if (rules == nullptr) clear();
  if (depth_ > 0) return;
  // When too many wait, the tick runs late rather than lose one.
  while (!due_.empty() && (due_.size() > most_left || due_.front().urgent || !rules->is_busy())) {
    const Due next = std::move(due_.front());
    due_.pop_front();
    depth_ = next.depth;
    if (depth_ > 1) --caused_;
    next.hook(*rules);
  }
  depth_ = 0;
}

}  // namespace tickwire
