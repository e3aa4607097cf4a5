#include "app/read_ahead.hpp"

#include <utility>

namespace tickwire {

ReadAhead::ReadAhead(NextSnapshot next, std::size_t depth)
    : thread_([this, next = std::move(next), depth](const std::stop_token& stop) {
        read(next, depth, stop);
      }) {}

void ReadAhead::read(const NextSnapshot& next, std::size_t depth, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    auto snapshot = next();
    std::unique_lock lock(mutex_);
    all_read_ = snapshot == nullptr;
    if (all_read_) return;
    ready_.push_back(std::move(snapshot));
    taken_.wait(lock, stop, [&] { return ready_.size() < depth; });
  }
}

std::shared_ptr<const Snapshot> ReadAhead::take() {
  const std::lock_guard lock(mutex_);
  if (ready_.empty()) return nullptr;
  auto snapshot = std::move(ready_.front());
  ready_.pop_front();
  taken_.notify_one();
  return snapshot;
}

bool ReadAhead::ended() {
  const std::lock_guard lock(mutex_);
  return all_read_ && ready_.empty();
}

}  // namespace tickwire
