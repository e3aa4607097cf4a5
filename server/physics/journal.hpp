#pragma once

#include <cstdint>
#include <vector>

#include "physics/body.hpp"

namespace tickwire::physics {

/// Knows which bodies have changed, so that reports and hashes never visit the others.
class Journal {
 public:
  void note(Body& body) {
    unreported_.add(body);
    unhashed_.add(body);
  }

  void forget(Body& body);
  /// By id.
  [[nodiscard]] std::vector<BodyState> take_states();
  [[nodiscard]] std::uint64_t hash();

 private:
  Roster<Body, &Body::unreported_place> unreported_;
  Roster<Body, &Body::unhashed_place> unhashed_;
  std::uint64_t hash_ = 0;  // The sum of the bodies' own.
};

}  // namespace tickwire::physics
