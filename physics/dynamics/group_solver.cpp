#include "physics/dynamics/group_solver.hpp"

#include <utility>

#include "physics/collision/trajectory.hpp"
#include "physics/dynamics/flight.hpp"

namespace tickwire::physics {
namespace {

/// Returns the share of a speed that damping leaves. Most bodies have none.
float kept_after(float decay) { return decay == 0 ? 1 : portable::exp(-decay); }

/// Until now each leg has held the move so far in place of its rate.
void finish_legs(Body& body) {
  if (body.legs.empty()) return;
  body.legs.insert(body.legs.begin(), {0, zero(), body.rotation, {}});
  for (std::size_t i = 0; i < body.legs.size(); ++i) {
    Leg& leg = body.legs[i];
    const bool is_last = i + 1 == body.legs.size();
    const float end = is_last ? 1 : body.legs[i + 1].start;
    leg.rate = ((is_last ? body.move : body.legs[i + 1].rate) - leg.rate) * (1 / (end - leg.start));
  }
}

}  // namespace

void GroupSolver::solve(const Group& group) {
  if (group.bodies.empty()) return;
  substep_seconds_ = step_seconds_ / static_cast<float>(group.schedule.substeps);
  load(group);
  note_buried(group);
  contacts_.prepare(group.pairs, group.schedule.substeps);
  joints_.prepare(group.joints, substep_seconds_);

  for (int index = 0; index < group.schedule.substeps; ++index) run_substep(index, group);

  contacts_.store();
  joints_.store(group.schedule.substeps);
  unload();
}

void GroupSolver::enrol(Body& body) {
  bodies_.places[body] = static_cast<int>(members_.size());
  members_.push_back(&body);
  if (!body.joints.empty()) jointed_.push_back(bodies_.places[body]);
  bodies_.velocities.push_back(body.velocity);
  bodies_.rotations.push_back(body.rotation);
  bodies_.mobilities.push_back(body.mobility());
  bodies_.mass_splits.push_back(memories_[body].mass_split);
  bodies_.accelerations.push_back(body.acceleration);
}

void GroupSolver::load(const Group& group) {
  members_.assign(1, nullptr);
  bodies_.velocities.assign(1, {});
  bodies_.rotations.assign(1, Rotation::getIdentity());
  bodies_.mobilities.assign(1, {});
  bodies_.mass_splits.assign(1, 1);
  bodies_.accelerations.assign(1, {});
  bodies_.dynamic_count = static_cast<int>(group.bodies.size());
  courses_.resize(1);
  damped_.clear();
  jointed_.clear();
  gyroscopes_.clear();
  for (Body* body : group.bodies) {
    enrol(*body);
    if (is_gyroscope(*body)) gyroscopes_.push_back(bodies_.places[*body]);
    courses_.push_back(
        {{}, squared(body->arm), squared(body->collider().inner_radius / 2 / step_seconds_)});
    const Properties& properties = body->properties;
    if (properties.linear_damping > 0 || properties.angular_damping > 0) {
      damped_.push_back({bodies_.places[*body],
                         kept_after(properties.linear_damping * substep_seconds_),
                         kept_after(properties.angular_damping * substep_seconds_)});
    }
  }

  const auto enrol_if_moving = [&](Body& body) {
    if (bodies_.places[body] == 0 && !body.velocity.is_zero()) enrol(body);
  };
  for (Pair* pair : group.pairs) {
    enrol_if_moving(*pair->a);
    enrol_if_moving(*pair->b);
  }
  for (Joint* joint : group.joints) {
    enrol_if_moving(*joint->a.body);
    enrol_if_moving(*joint->b.body);
  }
  bodies_.moves.assign(members_.size(), {});
  turns_applied_.assign(members_.size(), zero());
}

void GroupSolver::note_buried(const Group& group) {
  constexpr float kEasingSpeed = 2;
  buried_.clear();
  for (const Pair* pair : group.pairs) {
    if (!pair->is_buried) continue;
    for (const auto& [body, other] : {std::pair(pair->a, pair->b), std::pair(pair->b, pair->a)}) {
      if (!body->is_dynamic()) continue;
      // It may go on falling, or take on the other's speed.
      const Twist gain = body->acceleration * step_seconds_;
      const float top = std::max(
          {kEasingSpeed, (body->velocity.linear + gain.linear).length(),
           other->is_dynamic() ? other->velocity.linear.length() : other->travel / step_seconds_});
      buried_.push_back({bodies_.places[*body], top,
                         std::max(top / body->collider().radius,
                                  (body->velocity.angular + gain.angular).length())});
    }
  }
}

void GroupSolver::calm_buried() {
  for (const auto& [place, top_speed, top_spin] : buried_) {
    Twist& velocity = bodies_.velocities[place];
    velocity = {at_most(velocity.linear, top_speed), at_most(velocity.angular, top_spin)};
  }
}

/// One pass leaves a blow half solved. That shows as spin in a box that lands flat, and as a false
/// bounce when a heavy body lands on a light one.
template <typename Pass>
void GroupSolver::repeat(bool until_settled, const Pass& pass) {
  if (!until_settled) return pass();
  constexpr int kBudget = 2048;  // Passes times batches.
  const int size = contacts_.batch_count() + joints_.batch_count();
  for (int left = std::clamp(kBudget / size, 8, 256); left > 0; --left) {
    pass();
    const bool joints_are_unsettled = joints_.is_unsettled();
    if (!contacts_.is_unsettled() && !joints_are_unsettled) return;
  }
}

void GroupSolver::run_substep(int index, const Group& group) {
  const bool may_bounce = contacts_.has_bouncy_contact();
  const bool has_hit = (group.schedule.iterates || may_bounce) && contacts_.watch_approach();
  const bool takes_care = has_hit && group.schedule.iterates;
  if (takes_care && may_bounce) contacts_.defer_bystanders();
  if (group.schedule.iterates) joints_.note_load();

  accelerate();
  joints_.warm_start();
  contacts_.warm_start();
  repeat(takes_care, [&] {
    joints_.push(takes_care);
    contacts_.push();
  });

  calm_buried();
  watch_courses(static_cast<float>(index) / static_cast<float>(group.schedule.substeps));
  integrate();
  joints_.measure();
  contacts_.measure_gaps();

  repeat(takes_care, [&] {
    joints_.relax();
    contacts_.relax();
  });
  if (may_bounce && contacts_.aim_bounces()) {
    repeat(group.schedule.iterates, [&] {
      contacts_.bounce();
      joints_.relax();
      contacts_.bounce();
    });
    contacts_.grip();
  }
  calm_buried();
  joints_.end_substep();
  if (takes_care) joints_.drop_jolt();
  contacts_.end_substep();
}

void GroupSolver::accelerate() {
  for (int place = 1; place <= bodies_.dynamic_count; ++place) {
    bodies_.velocities[place] += bodies_.accelerations[place] * substep_seconds_;
  }
  for (const auto& [place, linear, angular] : damped_) {
    bodies_.velocities[place].linear *= linear;
    bodies_.velocities[place].angular *= angular;
  }
}

void GroupSolver::watch_courses(float time) {
  for (int place = 1; place <= bodies_.dynamic_count; ++place) {
    Course& course = courses_[place];
    if (time > 0) {
      const Twist change = bodies_.velocities[place] - course.velocity;
      if (change.linear.length2() + change.angular.length2() * course.arm2 < course.tolerance2)
        continue;
      const Twist& so_far = bodies_.moves[place];
      members_[place]->legs.push_back({time, so_far.linear, update_rotation(place), so_far});
    }
    course.velocity = bodies_.velocities[place];
  }
}

void GroupSolver::integrate() {
  for (std::size_t place = 1; place < members_.size(); ++place) {
    bodies_.moves[place] += bodies_.velocities[place] * substep_seconds_;
  }
  for (const int place : gyroscopes_) {
    const Rotation from = bodies_.rotations[place];
    Vector& spin = bodies_.velocities[place].angular;
    spin = carry_spin(*members_[place], spin, from, update_rotation(place), substep_seconds_);
  }
  for (const int place : jointed_) update_rotation(place);
}

const Rotation& GroupSolver::update_rotation(int place) {
  const Vector& turn = bodies_.moves[place].angular;
  Rotation& rotation = bodies_.rotations[place];
  return rotation = rotation_by(turn - std::exchange(turns_applied_[place], turn)) * rotation;
}

void GroupSolver::unload() {
  for (int place = 1; place < std::ssize(members_); ++place) {
    Body& body = *members_[place];
    bodies_.places[body] = 0;
    if (!bodies_.is_dynamic(place)) continue;
    body.velocity = bodies_.velocities[place];
    body.move = bodies_.moves[place];
    body.end_rotation = update_rotation(place).normalized();
    finish_legs(body);
    measure_travel(body);
    if (!std::ranges::binary_search(gyroscopes_, place)) {
      body.velocity.angular =
          carry_spin(body, body.velocity.angular, body.rotation, body.end_rotation, step_seconds_);
    }
  }
}

}  // namespace tickwire::physics
