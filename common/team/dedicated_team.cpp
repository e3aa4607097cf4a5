#include "common/team/dedicated_team.hpp"

namespace tickwire {

DedicatedTeam::DedicatedTeam(int threads) : team_(threads, [this] { call_helper(); }) {
  for (int helper = 1; helper < team_.count(); ++helper) {
    helpers_.emplace_back([this](const std::stop_token& stop) { answer_calls(stop); });
  }
  team_.lead();
}

void DedicatedTeam::call_helper() {
  const std::lock_guard lock(mutex_);
  ++calls_;
  was_called_.notify_one();
}

void DedicatedTeam::answer_calls(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (was_called_.wait(lock, stop, [&] { return calls_ > 0; })) {
    --calls_;
    lock.unlock();
    team_.help(std::chrono::steady_clock::time_point::max());
    lock.lock();
  }
}

}  // namespace tickwire
