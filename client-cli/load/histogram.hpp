#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace tickwire::cli {

/// Counts durations in buckets less than 1% wide, so that a run of any length takes a few kB.
class Histogram {
 public:
  void add(std::chrono::nanoseconds duration);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// The milliseconds that this share of the durations did not exceed. It never understates, is
  /// exact for a share of 1, and is 0 when there are none.
  [[nodiscard]] double quantile_ms(double share) const;

 private:
  std::vector<std::uint64_t> buckets_;
  std::uint64_t count_ = 0;
  std::uint64_t max_us_ = 0;
};

}  // namespace tickwire::cli
