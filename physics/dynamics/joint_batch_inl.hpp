#pragma once

// Included by the joint solver alone, which inlines all of it once for each instruction set.

#include <utility>

#include "physics/dynamics/joint_batch.hpp"

namespace tickwire::physics {

inline void JointBatch::prepare(std::span<Joint* const> joints, SolverBodies& bodies,
                                float substep_seconds) {
  joint_count_ = static_cast<int>(joints.size());
  type_ = joints[0]->type;
  seconds_ = substep_seconds;
  unsigned driven = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    const bool is_idle = lane >= joint_count_;
    joints_[lane] = joints[is_idle ? 0 : lane];
    a_.places[lane] = is_idle ? 0 : std::as_const(bodies).places[*joints_[lane]->a.body];
    b_.places[lane] = is_idle ? 0 : std::as_const(bodies).places[*joints_[lane]->b.body];
    const JointSettings& settings = joints_[lane]->settings;
    break_impulse_[lane] = is_idle ? kUnlimited : settings.break_force * seconds_;
    break_moment_[lane] = is_idle ? kUnlimited : settings.break_torque * seconds_;
    driven |= joints_[lane]->driven_coordinates();
  }
  gather_bodies(bodies);
  mass_split_a_ = mass_split(a_, bodies);
  mass_split_b_ = mass_split(b_, bodies);
  mount_a_ = gather_mount(a_, &Joint::a);
  mount_b_ = gather_mount(b_, &Joint::b);
  centres_apart_ = gather([&](int lane) { return joints_[lane]->centres_apart(); });
  step_impulse_ = WideTwist();

  freedom_count_ = 0;
  // Motors are solved before limits, which so have the last word.
  for (int coordinate = Joint::kCoordinates - 1; coordinate >= 0; --coordinate) {
    const bool is_driven = (driven >> coordinate & 1) != 0;
    // A hinge has to count its turns, driven or not.
    if (!is_driven && (type_ != JointType::kHinge || coordinate != Joint::kPosition)) continue;
    Freedom& freedom = freedoms_[freedom_count_++];
    freedom.coordinate = coordinate;
    freedom.is_driven = is_driven;
    freedom.plain_row.position = collect([&](int lane) { return joints_[lane]->position; });
    if (is_driven) freedom.drive.prepare(joints_, coordinate, seconds_);
    if (coordinate == Joint::kPoseX)
      pose_ = gather_rotation([&](int lane) { return joints_[lane]->pose(); });
  }
}

inline JointBatch::Impulses JointBatch::carried_impulses() const {
  Impulses impulses;
  for (int i = 0; i < Joint::kMaxLocks; ++i) {
    impulses[i] = collect([&](int lane) { return joints_[lane]->lock_forces[i]; }) * seconds_;
  }
  return impulses;
}

inline WideVector JointBatch::centres_apart(const SolverBodies& bodies) const {
  return centres_apart_ + (b_.read(bodies.moves).linear - a_.read(bodies.moves).linear);
}

inline void JointBatch::make_locks(const JointPose& pose, const Impulses& impulses,
                                   std::span<Direction> made) {
  lock_count_ = 0;
  pose.visit_locks([&](const JointRow& row) {
    made[lock_count_].row = row;
    made[lock_count_].impulse = impulses[lock_count_];
    ++lock_count_;
  });
}

inline JointBatch::Mount JointBatch::gather_mount(const Side& side,
                                                  Joint::Mount Joint::*end) const {
  const auto of = [&](int lane) -> const Joint::Mount& { return joints_[lane]->*end; };
  // The place of all that keep still has no rotation of its own.
  const WideRotation fixed = gather_rotation([&](int lane) {
    return side.places[lane] == 0 ? of(lane).body->rotation : Rotation(0, 0, 0, 1);
  });
  return {fixed * gather([&](int lane) { return of(lane).arm(); }),
          fixed * gather_rotation([&](int lane) { return of(lane).rotation; })};
}

inline void JointBatch::store(int substeps) {
  const Impulses impulses = lock_impulses();
  const float rate = 1 / seconds_;
  std::array<Twist, kLanes> loads;
  scatter(step_impulse_.linear, [&](int lane) -> Vector& { return loads[lane].linear; });
  scatter(step_impulse_.angular, [&](int lane) -> Vector& { return loads[lane].angular; });
  for (int lane = 0; lane < joint_count_; ++lane) {
    Joint& joint = *joints_[lane];
    for (int i = 0; i < lock_count_; ++i) joint.lock_forces[i] = impulses[i][lane] * rate;
    for (const Freedom& freedom : freedoms()) {
      if (freedom.is_driven) joint.drive_forces[freedom.coordinate] = freedom.drive.forces(lane);
      const bool has_position = type_ == JointType::kHinge || joint.driven_coordinates() != 0;
      if (freedom.coordinate == Joint::kPosition && has_position)
        joint.position = freedom.plain_row.position[lane];
    }
    joint.load = loads[lane] * (rate / static_cast<float>(substeps));
  }
}

inline JointEnd JointBatch::end_of(const Side& side, const Mount& mount,
                                   const SolverBodies& bodies) {
  const WideRotation rotation = gather_rotation(
      [&](int lane) -> const Rotation& { return bodies.rotations[side.places[lane]]; });
  return {rotation * mount.arm, rotation * mount.rotation, side.read(bodies.velocities)};
}

/// Gram-Schmidt, weighed by the bodies' mobility. It takes the impulse as being along the plain
/// row, and leaves it as being along the new direction. `yields` holds what a unit impulse along
/// each direction does to the two bodies.
inline void JointBatch::orthogonalise(Direction& direction, std::span<Direction> earlier,
                                      Yields& yields) const {
  JointRow row = direction.row;
  Wide lost_yield{};
  for (int j = 0; Direction & lock : earlier) {
    const Wide overlap = row.speed(yields[j][0], yields[j][1]);
    const Wide share = direction.shares[j++] = overlap * lock.mass;
    row.add(lock.row, -share);
    lock.impulse += direction.impulse * share;
    lost_yield += overlap * share;
  }
  direction.row = row;
  auto& [of_a, of_b] = yields[earlier.size()];
  of_a = a_.yield(row.along, row.lever_a, -mass_split_a_);
  of_b = b_.yield(row.along, row.lever_b, mass_split_b_);
  // Axis locks can leave a row nothing of its own to do.
  const Wide yield = row.speed(of_a, of_b);
  direction.mass = yield > 1e-9F * lost_yield ? 1 / yield : Wide{};
}

/// Makes the rows of these lanes anew, from how their bodies now stand.
inline void JointBatch::build(Mask lanes, const SolverBodies& bodies, const Impulses& impulses) {
  const JointEnd a = end_of(a_, mount_a_, bodies);
  const JointEnd b = end_of(b_, mount_b_, bodies);
  const JointPose pose(type_, a, b, centres_apart(bodies));
  arm_b_ = choose(lanes, b.arm, arm_b_);

  // Unless all lanes change, the new locks are made on the side.
  const bool is_whole = !any(~lanes);
  std::array<Direction, Joint::kMaxLocks> spare;
  const std::span<Direction> fresh = is_whole ? std::span(locks_) : std::span(spare);
  Yields yields;
  make_locks(pose, impulses, fresh);
  for (int i = 0; i < lock_count_; ++i) orthogonalise(fresh[i], fresh.first(i), yields);
  const auto take = [&](Direction& old, const Direction& made, int share_count) {
    old.row = choose(lanes, made.row, old.row);
    old.mass = lanes ? made.mass : old.mass;
    old.impulse = lanes ? made.impulse : old.impulse;
    for (int j = 0; j < share_count; ++j) old.shares[j] = lanes ? made.shares[j] : old.shares[j];
  };

  for (Freedom& freedom : freedoms()) {
    Direction made;
    made.row = pose.free_row(freedom.coordinate, freedom.plain_row.position, pose_);
    freedom.plain_row = choose(lanes, made.row, freedom.plain_row);
    if (!freedom.is_driven) continue;
    made.impulse = freedom.drive.impulse();
    orthogonalise(made, fresh.first(lock_count_), yields);
    take(freedom.direction, made, lock_count_);
  }
  for (int i = 0; !is_whole && i < lock_count_; ++i) take(locks_[i], fresh[i], i);
}

inline JointBatch::Impulses JointBatch::lock_impulses() const {
  Impulses impulses{};
  for (int j = lock_count_ - 1; j >= 0; --j) {
    impulses[j] = locks_[j].impulse;
    for (const Freedom& freedom : freedoms()) {
      if (freedom.is_driven) impulses[j] -= freedom.drive.impulse() * freedom.direction.shares[j];
    }
    for (int i = j + 1; i < lock_count_; ++i) impulses[j] -= impulses[i] * locks_[i].shares[j];
  }
  return impulses;
}

inline JointRow JointBatch::total_impulse() const {
  JointRow total = JointRow();
  for (int i = 0; i < lock_count_; ++i) total.add(locks_[i].row, locks_[i].impulse);
  for (const Freedom& freedom : freedoms()) {
    if (freedom.is_driven) total.add(freedom.direction.row, freedom.drive.impulse());
  }
  return total;
}

inline void JointBatch::apply_row(const JointRow& row, Wide impulse, WideTwist& a,
                                  WideTwist& b) const {
  apply(row.along * impulse, row.lever_a * impulse, row.lever_b * impulse, a, b);
}

inline void JointBatch::warm_start(SolverBodies& bodies) {
  for (Freedom& freedom : freedoms()) {
    if (freedom.is_driven) freedom.drive.begin_substep(freedom.plain_row.position);
  }
  const JointRow total = total_impulse();
  with_velocities(bodies, [&](WideTwist& a, WideTwist& b) { apply_row(total, widen(1), a, b); });
}

/// Pushing aims along the chord of a swing and not along its tangent, which would drain energy.
inline Wide JointBatch::speed_along(const JointRow& row, const WideTwist& a, const WideTwist& b,
                                    const WideSoftness* push) const {
  return push != nullptr ? row.speed(a, b) + row.curvature * (seconds_ / 2) : row.speed(a, b);
}

inline Wide JointBatch::drive(Mask lanes, Freedom& freedom, const WideTwist& a, const WideTwist& b,
                              const WideSoftness* push) const {
  const Direction& direction = freedom.direction;
  return freedom.drive.solve(
      lanes, {freedom.plain_row.position, speed_along(direction.row, a, b, push), direction.mass},
      push);
}

/// The locks do not affect each other, so all are summed before any is applied.
inline void JointBatch::solve(Mask lanes, SolverBodies& bodies, const WideSoftness* push) {
  with_velocities(bodies, [&](WideTwist& a, WideTwist& b) {
    for (Freedom& freedom : freedoms()) {
      if (!freedom.is_driven) continue;
      apply_row(freedom.direction.row, drive(lanes, freedom, a, b, push), a, b);
    }
    JointRow total = JointRow();
    for (Direction& lock : locks()) {
      Wide change = -lock.mass * speed_along(lock.row, a, b, push);
      if (push != nullptr) {
        const Wide pull = pull_for(lock.row.position, lock.impulse, lock.mass, *push);
        change = (change - lock.mass * pull) * push->mass_scale - lock.impulse * push->leak;
      }
      change = lanes ? change : Wide{};
      lock.impulse += change;
      total.add(lock.row, change);
    }
    apply_row(total, widen(1), a, b);
  });
}

inline void JointBatch::measure(const SolverBodies& bodies) {
  const WideTwist a = a_.read(bodies.velocities);
  const WideTwist b = b_.read(bodies.velocities);
  // Rows that hang on rotations alone still hold while the bodies hardly turn.
  constexpr float kNegligibleSpin = 0.3F;
  const Mask is_stale =
      has_two_anchors(type_) || type_ == JointType::kSlider
          ? ~Mask{}
          : greater(a.angular.length2(), b.angular.length2()) >= squared(kNegligibleSpin);
  if (any(~is_stale)) {
    for (Direction& lock : locks()) lock.row.position += lock.row.speed(a, b) * seconds_;
    for (Freedom& freedom : freedoms()) {
      freedom.plain_row.position += freedom.plain_row.speed(a, b) * seconds_;
    }
  }
  // The impulses were given along the old rows. Along the new ones they are only a guess.
  if (any(is_stale)) build(is_stale, bodies, lock_impulses());
}

inline void JointBatch::end_substep(SolverBodies& bodies) {
  const JointRow total = total_impulse();
  const WideVector moment = total.lever_b - arm_b_.cross(total.along);  // About the anchor.
  step_impulse_.linear += total.along;
  step_impulse_.angular += moment;

  const Mask breaks = (total.along.length2() > break_impulse_ * break_impulse_) |
                      (moment.length2() > break_moment_ * break_moment_);
  if (!any(breaks)) return;
  // Each gives back what it could not have held.
  const Wide held = lesser(break_impulse_ / (total.along.length() + 1e-20F),
                           break_moment_ / (moment.length() + 1e-20F));
  with_velocities(bodies, [&](WideTwist& a, WideTwist& b) {
    apply_row(total, breaks ? held - 1 : Wide{}, a, b);
  });
  break_lanes(breaks);
}

inline Wide JointBatch::strain() const {
  Wide total{};
  for (const Direction& lock : std::span(locks_).first(lock_count_)) {
    total += magnitude(lock.impulse) * inverse_or_zero(lock.mass);
  }
  return total;
}

inline void JointBatch::note_load() { carried_strain_ = checked_strain_ = strain(); }

inline Mask JointBatch::find_unsettled(Mask lanes) {
  const Wide before = std::exchange(checked_strain_, lanes ? strain() : checked_strain_);
  return magnitude(checked_strain_ - before) > kNegligibleSpeed;
}

inline void JointBatch::drop_jolt(Mask lanes) {
  const Wide now = strain();
  const Wide share = (lanes & (now > 2 * carried_strain_)) ? carried_strain_ / now : widen(1);
  for (Direction& lock : locks()) lock.impulse *= share;
}

/// They go idle for the rest of the step.
inline void JointBatch::break_lanes(Mask breaks) {
  for (int lane = 0; lane < joint_count_; ++lane) joints_[lane]->broken |= breaks[lane] != 0;
  break_impulse_ = breaks ? widen(kUnlimited) : break_impulse_;
  break_moment_ = breaks ? widen(kUnlimited) : break_moment_;
  const Wide kept = breaks ? Wide{} : widen(1);
  a_ = a_.scaled(kept);
  b_ = b_.scaled(kept);
}

}  // namespace tickwire::physics
