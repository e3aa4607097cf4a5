#pragma once

#include <cstdint>
#include <vector>

#include "physics/world/body_set.hpp"

namespace tickwire::physics {

/// Knows which bodies have changed, so that reports, hashes and checkpoints never visit the others.
class Journal {
 public:
  void note(Body& body) {
    unreported_.add(body);
    unhashed_.add(body);
    unstored_.add(body);
    static_changes_ += static_cast<int>(body.is_static());
  }
  void forget(Body& body);

  /// They are sorted by id.
  [[nodiscard]] std::vector<BodyState> take_states();
  [[nodiscard]] std::uint64_t hash();
  /// Returns the bodies that have changed since the last checkpoint.
  [[nodiscard]] std::vector<const Body*> take_unstored();
  /// While this count stays the same, so do all static bodies.
  [[nodiscard]] std::uint64_t static_changes() const { return static_changes_; }

 private:
  BodySet unreported_;
  BodySet unhashed_;
  BodySet unstored_;
  PerBody<std::uint64_t> hashes_;
  std::uint64_t hash_ = 0;  // It is the sum of the bodies' own.
  std::uint64_t static_changes_ = 0;
};

}  // namespace tickwire::physics
