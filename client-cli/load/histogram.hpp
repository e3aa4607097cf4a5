#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace tickwire::cli {

/// Counts durations in buckets less than 1% wide, so that a run of any length takes a few kB.
class Histogram {
 public:
  /// Enough for any number of microseconds.
  static constexpr std::size_t kMostBuckets = 58 * std::size_t{128};

  void add(std::chrono::nanoseconds duration);
  void add(const Histogram& other);
  /// `max_us` is the longest of them.
  void add_to_bucket(std::size_t bucket, std::uint64_t count, std::uint64_t max_us);

  [[nodiscard]] const std::vector<std::uint64_t>& buckets() const { return buckets_; }
  [[nodiscard]] std::uint64_t max_us() const { return max_us_; }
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
