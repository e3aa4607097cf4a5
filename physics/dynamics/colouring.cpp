#include "physics/dynamics/colouring.hpp"

#include <array>
#include <utility>

#include "physics/dynamics/wide.hpp"

namespace tickwire::physics {

void Colouring::start(const SolverBodies& bodies) {
  bodies_ = &bodies;
  colours_used_.assign(bodies.velocities.size(), 0);
  buckets_.clear();
}

std::span<const int> Colouring::deal() {
  std::array<int, std::size_t{kColours + 1} * kKinds> next{};
  int last = -1;
  for (const int bucket : buckets_) {
    ++next[bucket];
    last = std::max(last, bucket);
  }

  const auto stride = [](int bucket) { return bucket < kColours * kKinds ? 1 : kLanes; };
  const auto whole_batches = [](int lanes) { return (lanes + kLanes - 1) / kLanes * kLanes; };
  int total = 0;
  for (int bucket = 0; bucket <= last; ++bucket) {
    if (aim_ == Aim::kOrder || bucket % kKinds == 0) total = whole_batches(total);
    total += std::exchange(next[bucket], total) * stride(bucket);
  }
  lanes_.assign(whole_batches(total), kIdle);
  for (int index = 0; const int bucket : buckets_) {
    lanes_[next[bucket]] = index++;
    next[bucket] += stride(bucket);
  }
  return lanes_;
}

}  // namespace tickwire::physics
