#include "physics/dynamics/hubs.hpp"

#include <utility>

#include "physics/collision/pair.hpp"
#include "physics/dynamics/joint.hpp"

namespace tickwire::physics {
namespace {

// With these, a linear model of a substep is stable for up to 100 neighbours, light or heavy.
constexpr float kHarmlessNeighbours = 2.5F;
constexpr float kTellingMassRatio = 4;
constexpr float kFadeRate = 1;  // A second.

/// A neighbour counts in full, unless it is too light to throw the hub about.
void add_neighbour(Body& hub, const Body& other) {
  if (!hub.is_dynamic()) return;
  const float lever = hub.centre().distance(other.centre()) + other.collider().radius;
  const Vector& inertia = hub.collider().principal_inertia;
  const float turning = squared(lever) / inertia[inertia.minAxis()];
  const float sway = kTellingMassRatio * hub.inverse_mass * (1 + turning);
  hub.neighbours += sway < other.inverse_mass ? sway / other.inverse_mass : 1;
}

}  // namespace

void weigh_hubs(const AwakeBodies& awake, std::span<Pair* const> pairs,
                std::span<Joint* const> joints, float step_seconds) {
  for (const Pair* pair : pairs) {
    if (pair->is_lopsided) add_neighbour(*pair->a, *pair->b);
  }
  for (const Joint* joint : joints) {
    for (Body* body : {joint->a.body, joint->b.body}) {
      if (static_cast<float>(body->joints.size()) > kHarmlessNeighbours) {
        add_neighbour(*body, joint->other(*body));
      }
    }
  }
  // It fades slowly, so that a load that has hopped finds the hub as it left it.
  const float kept = 1 - kFadeRate * step_seconds;
  for (Body* body : awake) {
    const float now = std::exchange(body->neighbours, 0) / kHarmlessNeighbours;
    body->crowding = std::max({now, body->crowding * kept, 1.F});
  }
}

}  // namespace tickwire::physics
