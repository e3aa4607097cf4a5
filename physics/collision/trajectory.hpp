#pragma once

#include "physics/collision/sweep.hpp"
#include "physics/world/body.hpp"

namespace tickwire::physics {

/// Sets the move that a body's velocity predicts, and the reach within which it may touch others.
void predict_move(Body& body, float seconds);

/// Derives how far a body's points have gone from its move and legs.
void measure_travel(Body& body);

/// A body's move between two times of the step that have no bend between them. Positions count
/// from `base`, which is chosen nearby so that they stay precise far from the world's origin.
Glide glide_of(const Body& body, const Vector& base, float from = 0, float to = 1);

/// The leg that a body is on, as if it began at `time`.
Leg leg_at(const Body& body, float time);

/// The box around all of a body's move.
Bounds bounds_of_move(const Body& body);

/// Whether the balls around two bodies come within `gap` of each other in this step.
bool may_come_within(const Body& a, const Body& b, float gap);

/// The end of the leg that a body is on.
float next_bend(const Body& body, float time);

/// Calls `visit(from, to, glide_a, glide_b)` for each span in which both bodies move steadily,
/// until it returns true.
template <typename Visitor>
void for_each_span(const Body& a, const Body& b, const Visitor& visit) {
  for (float from = 0; from < 1;) {
    const float to = std::min(next_bend(a, from), next_bend(b, from));
    if (visit(from, to, glide_of(a, b.origin(), from, to), glide_of(b, b.origin(), from, to)))
      return;
    from = to;
  }
}

}  // namespace tickwire::physics
