#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tickwire {

/// The I/O threads. A crowd's time goes into system calls and TLS, and each client's are its own,
/// so the event loop shares those out and waits. All else then stays on one thread, without locks.
class IoPool {
 public:
  /// The caller of `share` counts as one of the threads.
  explicit IoPool(std::size_t threads);
  ~IoPool();

  /// Calls `job` with each number below `count`, and returns when all are done. It must not throw.
  void share(std::size_t count, const std::function<void(std::size_t)>& job);
  /// How many other threads so many jobs are worth waking.
  [[nodiscard]] std::size_t helpers_for(std::size_t count) const;

 private:
  void help();
  void work();

  const std::function<void(std::size_t)>* job_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;

  std::mutex mutex_;  // Guards the three numbers below.
  std::condition_variable called_;
  std::condition_variable finished_;
  std::size_t wanted_ = 0;
  std::size_t working_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> helpers_;
};

}  // namespace tickwire
