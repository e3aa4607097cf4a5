#include "client-cli/load/histogram.hpp"

#include <algorithm>
#include <bit>

namespace tickwire::cli {
namespace {

// As in a float: a bucket is the leading bits of the microseconds, and how far they were shifted.
constexpr int kLeadingBits = 8;
constexpr std::uint64_t kBucketsPerShift = 1U << (kLeadingBits - 1);

std::size_t bucket_of(std::uint64_t us) {
  const int shift = std::max(static_cast<int>(std::bit_width(us)) - kLeadingBits, 0);
  return shift * kBucketsPerShift + (us >> shift);
}

std::uint64_t largest_in(std::size_t bucket) {
  const std::uint64_t shift = std::max<std::uint64_t>(bucket / kBucketsPerShift, 1) - 1;
  return ((bucket - shift * kBucketsPerShift + 1) << shift) - 1;
}

}  // namespace

void Histogram::add(std::chrono::nanoseconds duration) {
  const auto us =
      static_cast<std::uint64_t>(std::chrono::ceil<std::chrono::microseconds>(duration).count());
  add_to_bucket(bucket_of(us), 1, us);
}

void Histogram::add(const Histogram& other) {
  for (std::size_t bucket = other.buckets_.size(); bucket-- > 0;) {
    add_to_bucket(bucket, other.buckets_[bucket], other.max_us_);
  }
}

void Histogram::add_to_bucket(std::size_t bucket, std::uint64_t count, std::uint64_t max_us) {
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  buckets_[bucket] += count;
  count_ += count;
  max_us_ = std::max(max_us_, max_us);
}

double Histogram::quantile_ms(double share) const {
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (seen > 0 && static_cast<double>(seen) >= share * static_cast<double>(count_)) {
      return static_cast<double>(std::min(largest_in(bucket), max_us_)) / 1000;
    }
  }
  return 0;
}

}  // namespace tickwire::cli
