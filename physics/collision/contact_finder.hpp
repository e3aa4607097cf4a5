#pragma once

#include <functional>
#include <vector>

#include "physics/collision/narrow_phase.hpp"
#include "physics/world/body_graph.hpp"
#include "physics/world/row.hpp"

namespace tickwire::physics {

/// The pairs, joints and rows that act in one step.
struct Constraints {
  std::vector<Pair*> pairs;
  std::vector<Joint*> joints;
  std::vector<Row> rows;  // They are sorted by their movers' ids.
};

/// A solver calls it for a mover that it has woken, which then adds its rows.
using OnWake = std::function<void(Body&)>;

/// Runs the narrow phase on the pairs of the awake bodies, and wakes the sleepers that they touch.
class ContactFinder {
 public:
  explicit ContactFinder(BodyGraph& graph) : graph_(graph), narrow_phase_(graph.step_seconds()) {}

  /// Constraints come in an order that depends on the ids of their bodies alone. The pairs that do
  /// not act, but may have a touch to report, are added to `idle`.
  void find(Constraints& active, std::vector<Pair*>& idle, const OnWake& on_wake);

 private:
  void visit(int first, int last, Constraints& active, std::vector<Pair*>& idle);
  void touch(Body& body);
  void wake_touched(const OnWake& on_wake);

  BodyGraph& graph_;
  NarrowPhase narrow_phase_;
  FilteredList<Pair*> near_;
  FilteredList<Pair*> far_;
  std::vector<Body*> touched_;  // These sleepers wake with the next wave.
};

}  // namespace tickwire::physics
