#include "net/game/io_pool.hpp"

#include <pthread.h>

#include <algorithm>

namespace tickwire {
namespace {

// Waking a thread costs as much as several system calls, and takes as long as dozens.
constexpr std::size_t kJobsAThread = 128;
// Taken at once. The caller may have to wait for this many.
constexpr std::size_t kPortion = 16;

}  // namespace

IoPool::IoPool(std::size_t threads) {
  for (std::size_t i = 1; i < threads; ++i) helpers_.emplace_back([this] { help(); });
}

IoPool::~IoPool() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  called_.notify_all();
}

std::size_t IoPool::helpers_for(std::size_t count) const {
  return std::min(helpers_.size(), std::max<std::size_t>(count / kJobsAThread, 1) - 1);
}

void IoPool::share(std::size_t count, const std::function<void(std::size_t)>& job) {
  job_ = &job;
  count_ = count;
  next_ = 0;
  const std::size_t helpers = helpers_for(count);
  if (helpers == 0) return work();

  std::unique_lock lock(mutex_);
  wanted_ = helpers;
  lock.unlock();
  for (std::size_t i = 0; i < helpers; ++i) called_.notify_one();
  work();
  lock.lock();
  wanted_ = 0;  // A helper that has had no core until now is not waited for.
  finished_.wait(lock, [this] { return working_ == 0; });
}

void IoPool::help() {
  pthread_setname_np(pthread_self(), "io");
  std::unique_lock lock(mutex_);
  while (true) {
    called_.wait(lock, [this] { return stopping_ || wanted_ > 0; });
    if (stopping_) return;
    --wanted_;
    ++working_;
    lock.unlock();
    work();
    lock.lock();
    if (--working_ == 0) finished_.notify_one();
  }
}

void IoPool::work() {
  for (std::size_t first = 0; (first = next_.fetch_add(kPortion)) < count_;) {
    for (std::size_t i = first; i < std::min(first + kPortion, count_); ++i) (*job_)(i);
  }
}

}  // namespace tickwire
