#include "physics/dynamics/islands.hpp"

namespace tickwire::physics {
namespace {

constexpr int kBaseRate = 240;  // Substeps a second.
constexpr int kDoublings = 4;
/// Substeps times constraints. Beyond this an island gets softer instead of slower.
constexpr int kBudget = 8192;
constexpr int kMostCarefulConstraints = 64;

/// The square of the rate at which a load that gives this acceleration sinks by less than a slop.
float rate2_for(float acceleration, float slop) { return acceleration / (1.5F * slop); }

/// What a heavy body's weight would do to a light one, before any force has been measured.
float mismatch(const Body& a, const Body& b) {
  constexpr float kGravity = 10;
  const auto [least, most] = std::minmax(a.inverse_mass, b.inverse_mass);
  return least > 0 ? kGravity * most / least : 0;
}

/// Counts the time for which a body has been all but still. Time does not count while it holds or
/// gains speed, as when it starts to topple.
void watch_rest(Body& body, bool anchored, float seconds) {
  const float radius = body.collider().radius;
  const float speed = body.velocity.linear.length() + body.velocity.angular.length() * radius;
  const float slow = anchored ? std::min(0.02F, 0.4F * radius) : 1e-5F;
  if (speed > slow || !body.properties.can_sleep) {
    body.rest_seconds = 0;
  } else if (speed < 0.999F * body.last_speed || speed < slow / 10) {
    body.rest_seconds += seconds;
  }
  body.last_speed = speed;
}

}  // namespace

Islands::Islands(int tick_rate)
    : base_substeps_((kBaseRate + tick_rate - 1) / tick_rate),
      step_seconds_(1 / static_cast<float>(tick_rate)) {
  for (int doublings = 0; doublings <= kDoublings; ++doublings) {
    for (const bool careful : {false, true})
      groups_.push_back({base_substeps_ << doublings, careful});
  }
}

int Islands::root(int place) {
  while (islands_[place].parent != place) {
    place = islands_[place].parent = islands_[islands_[place].parent].parent;
  }
  return place;
}

void Islands::unite(const Body& a, const Body& b) {
  if (!a.is_dynamic() || !b.is_dynamic()) return;
  const int first = root(a.awake_place);
  const int second = root(b.awake_place);
  islands_[std::max(first, second)].parent = std::min(first, second);
}

Islands::Island& Islands::note(const Body& a, const Body& b, bool bears_load) {
  const Body& member = a.is_dynamic() ? a : b;
  const Body& other = a.is_dynamic() ? b : a;
  Island& island = island_of(member);
  ++island.constraints;
  island.last_substeps = std::max(island.last_substeps, member.substeps);
  if (!other.is_dynamic() && bears_load) {
    island.anchored = true;
    island.restless |= !other.velocity.is_zero();
  }
  return island;
}

void Islands::note(Pair& pair) {
  const float force = pair.force();
  Island& island = note(*pair.a, *pair.b, force > 0);
  // A force that lasts one step is a blow, which no number of substeps would have foreseen.
  const float load =
      std::min(force, pair.last_force) * (pair.a->inverse_mass + pair.b->inverse_mass);
  const float expected = pair.strikes || pair.last_force == 0 ? mismatch(*pair.a, *pair.b) : 0;
  island.rate2 = std::max(island.rate2, rate2_for(std::max(load, expected), pair.slop()));
  island.strikes |= pair.strikes;
  pair.last_force = force;
}

void Islands::note(const Joint& joint) {
  const Body& a = *joint.a.body;
  const Body& b = *joint.b.body;
  Island& island = note(a, b, true);
  const float load = joint.load.linear.length() * (a.inverse_mass + b.inverse_mass);
  const float slop = slop_for(smaller_size(a.collider().radius, b.collider().radius));
  constexpr float kLongestTurn = 0.1F;  // In a substep.
  const float spin2 = std::max(a.velocity.angular.length2(), b.velocity.angular.length2());
  island.rate2 = std::max({island.rate2, rate2_for(std::max(load, mismatch(a, b)), slop),
                           spin2 / squared(kLongestTurn)});
  island.restless |= joint.is_driving();
}

Group& Islands::group_of(const Body& a, const Body& b) {
  Island& island = island_of(a.is_dynamic() ? a : b);
  if (island.group < 0) {
    const float wanted = std::sqrt(island.rate2) * step_seconds_;
    int doublings = 0;
    for (; doublings < kDoublings; ++doublings) {
      const int substeps = base_substeps_ << doublings;
      // Going down takes a clear margin, since each change shifts how deep things rest.
      const float margin = substeps < island.last_substeps ? 0.7F : 1;
      if (wanted <= margin * static_cast<float>(substeps)) break;
      if (2 * substeps * island.constraints > kBudget) break;
    }
    const bool careful = island.strikes && island.constraints <= kMostCarefulConstraints;
    island.group = 2 * doublings + static_cast<int>(careful);
  }
  return groups_[island.group];
}

void Islands::build(const AwakeBodies& awake, std::span<Pair* const> pairs,
                    std::span<Joint* const> joints) {
  islands_.resize(awake.size());
  for (int place = 0; place < awake.size(); ++place) islands_[place] = {.parent = place};
  for (const Pair* pair : pairs) unite(*pair->a, *pair->b);
  for (const Joint* joint : joints) unite(*joint->a.body, *joint->b.body);
  for (Pair* pair : pairs) note(*pair);
  for (const Joint* joint : joints) note(*joint);

  loose_.clear();
  for (Group& group : groups_) {
    group.bodies.clear();
    group.pairs.clear();
    group.joints.clear();
  }
  for (Pair* pair : pairs) group_of(*pair->a, *pair->b).pairs.push_back(pair);
  for (Joint* joint : joints) group_of(*joint->a.body, *joint->b.body).joints.push_back(joint);
  for (Body* body : awake) {
    if (!body->is_dynamic()) continue;
    const int group = island_of(*body).group;
    (group < 0 ? loose_ : groups_[group].bodies).push_back(body);
    body->substeps = group < 0 ? 0 : groups_[group].substeps;
  }
}

void Islands::put_to_sleep(AwakeBodies& awake) {
  constexpr float kRestSeconds = 0.5F;
  for (Body* body : awake) {
    Island& island = island_of(*body);
    if (body->is_dynamic()) watch_rest(*body, island.anchored, step_seconds_);
    island.restless |=
        body->is_dynamic() ? body->rest_seconds < kRestSeconds : !body->velocity.is_zero();
  }
  awake.remove_if([&](Body& body) {
    if (island_of(body).restless) return false;
    body.velocity = {};
    return true;
  });
}

}  // namespace tickwire::physics
