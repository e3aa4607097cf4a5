#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "app/serve.hpp"

namespace tickwire {

/// Reads a recording on a thread of its own, so that no tick waits for the disk.
class ReadAhead {
 public:
  /// It keeps up to `depth` snapshots ready.
  ReadAhead(NextSnapshot next, std::size_t depth);

  /// The next one, or null if none is ready.
  std::shared_ptr<const Snapshot> take();
  /// Whether the last one has been taken.
  [[nodiscard]] bool ended();

 private:
  void read(const NextSnapshot& next, std::size_t depth, const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any taken_;
  std::deque<std::shared_ptr<const Snapshot>> ready_;
  bool all_read_ = false;
  std::jthread thread_;  // Last, so that it ends before anything that it uses.
};

}  // namespace tickwire
