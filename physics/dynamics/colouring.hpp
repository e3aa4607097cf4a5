#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "physics/dynamics/substep.hpp"

namespace tickwire::physics {

/// Deals constraints into batches. No two of one colour share a dynamic body.
class Colouring {
 public:
  enum class Aim : std::uint8_t {
    kFullBatches,  // Few colours. Constraints of a kind lie together, but a batch may mix kinds.
    kOrder,  // Those of a body follow each other as they were added, and a batch is of one kind.
  };

  static constexpr int kKinds = 6;
  static constexpr int kIdle = -1;

  explicit Colouring(Aim aim) : aim_(aim) {}

  void start(const SolverBodies& bodies);

  /// Adds a constraint between the bodies at two places.
  void add(int a, int b, int kind) {
    const std::uint64_t taken = colours_used_[a] | colours_used_[b];
    const int next = kColours - std::countl_zero(taken);
    const int colour = aim_ == Aim::kOrder && next < kColours ? next : std::countr_one(taken);
    for (const int place : {a, b}) {
      if (bodies_->is_dynamic(place) && colour < kColours) {
        colours_used_[place] |= std::uint64_t{1} << colour;
      }
    }
    buckets_.push_back(colour * kKinds + kind);
  }

  /// For each lane of each batch, the index of its constraint or kIdle. No batch starts idle.
  std::span<const int> deal();

 private:
  /// A body with more constraints than this has the rest solved one to a batch.
  static constexpr int kColours = 64;

  Aim aim_;
  const SolverBodies* bodies_ = nullptr;
  std::vector<std::uint64_t> colours_used_;  // By each body.
  std::vector<int> buckets_;                 // Of each constraint: its colour and kind.
  std::vector<int> lanes_;
};

}  // namespace tickwire::physics
