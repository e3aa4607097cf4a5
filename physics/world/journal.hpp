#pragma once

#include <cstdint>
#include <vector>

#include "physics/world/body.hpp"

namespace tickwire::physics {

/// Knows which bodies have changed, so that reports, hashes and checkpoints never visit the others.
class Journal {
 public:
  void note(Body& body) {
    unreported_.add(body);
    unhashed_.add(body);
    unsaved_.add(body);
  }

  void forget(Body& body);
  /// By id.
  [[nodiscard]] std::vector<BodyState> take_states();
  [[nodiscard]] std::uint64_t hash();

  [[nodiscard]] int unsaved_count() const { return unsaved_.size(); }
  template <typename Visitor>
  void take_unsaved(const Visitor& visit) {
    unsaved_.remove_if([&](const Body& body) {
      visit(body);
      return true;
    });
  }

 private:
  Roster<Body, &Body::unreported_place> unreported_;
  Roster<Body, &Body::unhashed_place> unhashed_;
  Roster<Body, &Body::unsaved_place> unsaved_;
  std::uint64_t hash_ = 0;  // The sum of the bodies' own.
};

}  // namespace tickwire::physics
