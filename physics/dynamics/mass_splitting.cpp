#include "physics/dynamics/mass_splitting.hpp"

namespace tickwire::physics {

/// A neighbour counts in full, unless it is too light to throw the body about.
void MassSplitting::add_neighbour(const Body& body, const Body& other) {
  constexpr float kTellingMassRatio = 4;
  if (!body.is_dynamic()) return;
  const float lever = body.centre().distance(other.centre()) + other.collider().radius;
  const Vector& inertia = body.collider().principal_inertia;
  const float turning = squared(lever) / inertia[inertia.minAxis()];
  const float sway = kTellingMassRatio * body.inverse_mass * (1 + turning);
  neighbours_[body.awake_place] += sway < other.inverse_mass ? sway / other.inverse_mass : 1;
}

void MassSplitting::update(const AwakeBodies& awake, const Constraints& active,
                           SolverMemories& memories) {
  // With this, a linear model of a substep is stable for up to 100 neighbours, light or heavy.
  constexpr float kHarmlessNeighbours = 2.5F;
  neighbours_.assign(awake.size(), 0);
  for (const Pair* pair : active.pairs) {
    if (pair->is_lopsided) add_neighbour(*pair->a, *pair->b);
  }
  for (const Joint* joint : active.joints) {
    if (joint->is_in_tree()) continue;
    for (const Body* body : {joint->a.body, joint->b.body}) {
      if (static_cast<float>(body->joints.size()) > kHarmlessNeighbours) {
        add_neighbour(*body, joint->other(*body));
      }
    }
  }
  // It fades over a second, so that a load that has hopped finds its support as it left it.
  const float kept = 1 - step_seconds_;
  for (const Body* body : awake) {
    float& split = memories[*body].mass_split;
    split = std::max({neighbours_[body->awake_place] / kHarmlessNeighbours, split * kept, 1.F});
    if (!body->is_dynamic()) split = 1;
  }
}

}  // namespace tickwire::physics
