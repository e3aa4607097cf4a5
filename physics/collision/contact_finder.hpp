#pragma once

#include <vector>

#include "physics/collision/narrow_phase.hpp"
#include "physics/world/body_graph.hpp"

namespace tickwire::physics {

/// The pairs and joints that act in one step.
struct Constraints {
  std::vector<Pair*> pairs;
  std::vector<Joint*> joints;
};

/// Runs the narrow phase on the pairs of the awake bodies, and wakes the sleepers that they touch.
class ContactFinder {
 public:
  explicit ContactFinder(BodyGraph& graph) : graph_(graph), narrow_phase_(graph.step_seconds()) {}

  /// Constraints come in an order that depends on the ids of their bodies alone. The pairs that do
  /// not act, but may have a touch to report, are added to `idle`.
  void find(Constraints& active, std::vector<Pair*>& idle);

 private:
  void visit(int first, int last, Constraints& active, std::vector<Pair*>& idle);
  void rouse(Body& body);

  BodyGraph& graph_;
  NarrowPhase narrow_phase_;
  FilteredList<Pair*> near_;
  FilteredList<Pair*> far_;
  std::vector<Body*> touched_;  // These sleepers wake with the next wave.
};

}  // namespace tickwire::physics
