#include "physics/dynamics/islands.hpp"

namespace tickwire::physics {
namespace {

constexpr int kBaseRate = 240;  // Substeps a second.
constexpr float kGravity = 10;
constexpr int kDoublings = 4;
/// Substeps times constraints. Beyond this an island gets softer instead of slower.
constexpr float kBudget = 16384;
constexpr int kLeastChurn = 6;
constexpr int kSubstepsToWeigh = 4;
constexpr float kFadeRate = 6;  // A second.
constexpr int kMostCarefulContacts = 64;
constexpr int kMostCarefulJoints = 1024;
constexpr float kMildCrowding = 2.5F;  // That of a ragdoll's trunk.

/// The square of the rate at which a load that gives this acceleration sinks by less than a slop.
float rate2_for(float acceleration, float slop) { return acceleration / (1.5F * slop); }

/// The acceleration between two bodies from a unit force, as the solver counts it.
float yield(const Body& a, const Body& b) {
  return a.inverse_mass * a.crowding + b.inverse_mass * b.crowding;
}

/// The angular acceleration that a joint's torque would give one of its bodies.
float wrench(const Joint& joint, const Body& body) {
  return (body.mobility().angular * joint.load.angular).length() * body.crowding;
}

/// What a heavy body's weight would do to a light one, before any force has been measured.
float mismatch(const Body& a, const Body& b) {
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

/// Counts the time for which a body has stayed on one spot. That catches one that would tremble for
/// ever between two contacts.
void watch_dwelling(Body& body, bool anchored, float seconds) {
  const float radius = body.collider().radius;
  const float strayed2 = body.origin().distance2(body.dwelling_origin) +
                         4 * (body.rotation - body.dwelling_rotation).length2() * squared(radius);
  body.dwelling_seconds += seconds;
  if (anchored && body.properties.can_sleep && strayed2 < squared(std::min(0.015F, 0.07F * radius)))
    return;
  body.dwelling_origin = body.origin();
  body.dwelling_rotation = body.rotation;
  body.dwelling_seconds = 0;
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
  island.effort = std::max(island.effort, member.effort);
  island.crowding = std::max({island.crowding, a.crowding, b.crowding});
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
  const float load = std::min(force, pair.last_force) * yield(*pair.a, *pair.b);
  const float expected = pair.strikes || pair.last_force == 0 ? mismatch(*pair.a, *pair.b) : 0;
  const float acceleration = std::max(load, expected);
  island.rate2 = std::max(island.rate2, rate2_for(acceleration, pair.slop()));
  island.rough_rate2 = std::max(island.rough_rate2, rate2_for(acceleration, 0.06F * pair.size));
  if (pair.is_bouncy() && pair.a->is_dynamic() && pair.b->is_dynamic()) {
    // A blow that passes from body to body takes a substep for each, in which they overlap.
    const float speed2 = pair.a->velocity.linear.distance2(pair.b->velocity.linear);
    island.relay_rate2 =
        std::max(island.relay_rate2, pair.strikes ? speed2 / squared(pair.size / 16) : 0);
    ++island.bouncy_pairs;
  }
  island.strikes |= pair.strikes;
  constexpr float kLopsided = 4 * kGravity;
  island.strikes_tellingly |= pair.strikes && (pair.is_bouncy() || expected > kLopsided);
  island.sliding += static_cast<int>(!pair.stance);
  pair.last_force = force;
}

void Islands::note(const Joint& joint) {
  const Body& a = *joint.a.body;
  const Body& b = *joint.b.body;
  Island& island = note(a, b, true);
  ++island.joints;
  island.tethered |= !a.is_dynamic() || !b.is_dynamic();
  const float load = joint.load.linear.length() * yield(a, b);
  const float slop = slop_for(smaller_size(a.collider().radius, b.collider().radius));
  constexpr float kLongestTurn = 0.15F;  // In a substep.
  const float spin2 = std::max(a.velocity.angular.length2(), b.velocity.angular.length2());
  constexpr float kWidestBend = 0.01F;
  const float bending = joint.type == JointType::kBall ? 0 : wrench(joint, a) + wrench(joint, b);
  const float least = std::max({rate2_for(mismatch(a, b), slop), spin2 / squared(kLongestTurn),
                                rate2_for(bending, kWidestBend)});
  // A gap in a joint shows less than an overlap does.
  island.rate2 = std::max({island.rate2, least, rate2_for(load, 2 * slop)});
  island.rough_rate2 = std::max({island.rough_rate2, least, rate2_for(load, 5 * slop)});
  island.restless |= joint.is_driving();
}

void Islands::choose_group(Island& island) const {
  // What sags under its load, as a hub or a rope bridge does, would be flung up by each rise in
  // substeps. So it gets enough beforehand, and keeps them.
  const float stiffening = static_cast<float>(base_substeps_) * island.crowding / kMildCrowding;
  const bool sags =
      island.crowding > kMildCrowding || (island.tethered && 2 * island.joints > island.sliding);
  const bool churns =
      !sags && island.sliding > kLeastChurn && 4 * island.sliding > island.constraints;
  const float needed = std::sqrt(churns ? island.rough_rate2 : island.rate2) * step_seconds_;
  // A new stack knows nothing of its weight, which travels down about a body a substep.
  const bool is_new = island.effort == 0 && !churns;
  const auto weighing =
      static_cast<float>(is_new ? kSubstepsToWeigh * (island.constraints - 1) : 0);
  // Each change shifts how deep things rest, so going down takes a clear margin and some time.
  const bool has_margin = needed < 0.35F * island.effort;
  const float kept = churns ? 0 : island.effort * (has_margin ? 1 - kFadeRate * step_seconds_ : 1);
  const bool is_small = island.constraints - island.joints <= kMostCarefulContacts &&
                        island.joints <= kMostCarefulJoints;
  const bool relays = island.bouncy_pairs > 1 && is_small;
  const float relaying = relays ? std::sqrt(island.relay_rate2) * step_seconds_ : 0;
  const float wanted = std::max({needed, weighing, kept, relaying, stiffening});

  int doublings = 0;
  auto substeps = static_cast<float>(base_substeps_);
  for (; doublings < kDoublings && substeps < wanted; ++doublings, substeps *= 2) {
    const float allowance = is_new ? 8 : (substeps < island.effort ? 1.3F : 1);
    if (2 * substeps * static_cast<float>(island.constraints) > allowance * kBudget) break;
  }
  island.effort = has_margin && needed < kept ? std::clamp(kept, 1.F, substeps) : substeps;
  const bool careful = (churns ? island.strikes_tellingly : island.strikes) && is_small;
  island.group = 2 * doublings + static_cast<int>(careful);
}

Group& Islands::group_of(const Body& a, const Body& b) {
  Island& island = island_of(a.is_dynamic() ? a : b);
  if (island.group < 0) choose_group(island);
  return groups_[island.group];
}

void Islands::build(const AwakeBodies& awake, std::span<Pair* const> pairs,
                    std::span<Joint* const> joints) {
  islands_.resize(awake.size());
  for (int place = 0; place < awake.size(); ++place) islands_[place] = {.parent = place};
  for (const Pair* pair : pairs) unite(*pair->a, *pair->b);
  for (const Joint* joint : joints) unite(*joint->a.body, *joint->b.body);
  // A parent comes before its children, so one pass points all at their roots.
  for (Island& island : islands_) island.parent = islands_[island.parent].parent;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    constexpr std::size_t kAhead = 8;
    for (const Manifold& manifold : pairs[std::min(i + kAhead, pairs.size() - 1)]->manifolds)
      manifold.prefetch();
    note(*pairs[i]);
  }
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
    const Island& island = island_of(*body);
    (island.group < 0 ? loose_ : groups_[island.group].bodies).push_back(body);
    body->effort = std::max(island.effort, 1.F);
  }
}

void Islands::put_to_sleep(AwakeBodies& awake) {
  constexpr float kRestSeconds = 0.5F;
  constexpr float kDwellingSeconds = 5;
  for (Body* body : awake) {
    Island& island = island_of(*body);
    if (!body->is_dynamic()) {
      island.restless = !body->velocity.is_zero();
      continue;
    }
    watch_rest(*body, island.anchored, step_seconds_);
    watch_dwelling(*body, island.anchored, step_seconds_);
    island.restless |=
        body->rest_seconds < kRestSeconds && body->dwelling_seconds < kDwellingSeconds;
  }
  awake.remove_if([&](Body& body) {
    if (island_of(body).restless) return false;
    body.velocity = {};
    return true;
  });
}

}  // namespace tickwire::physics
