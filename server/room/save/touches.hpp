#pragma once

#include <compare>
#include <set>
#include <vector>

#include "physics/api/definitions.hpp"

namespace tickwire {

/// Two bodies whose contactBegin or triggerEnter has had no end yet.
struct Touch {
  BodyId a{};
  BodyId b{};
  bool trigger = false;

  auto operator<=>(const Touch&) const = default;
};

/// A restored world finds all of its contacts anew. This keeps its events going on from the old
/// world's, so that a ball that lay in the goal does not score again.
class Touches {
 public:
  void restore(Touch touch) { restored_.insert(touch); }
  /// Give it each step's events. It corrects those of the first step after a restore.
  void follow(std::vector<physics::Event>& events, bool stepped);
  [[nodiscard]] std::vector<Touch> all() const;

 private:
  std::set<Touch> present_;
  std::set<Touch> restored_;
};

}  // namespace tickwire
