#include "physics/dynamics/joint_solver.hpp"

#include <numbers>

namespace tickwire::physics {
namespace {

constexpr float kDampingRatio = 2;
/// A joint whose body was teleported is drawn together no faster than this.
constexpr float kTopPullSpeed = 20;

bool keeps_length(const Joint& joint) {
  const JointSettings& settings = joint.settings;
  return joint.type == JointType::kDistance && settings.min == -kUnlimited &&
         settings.max == kUnlimited && !settings.motor && !settings.stiffness;
}

}  // namespace

JointSolver::JointSolver(Joint& joint, SolverBodies& bodies, float substep_seconds)
    : joint_(joint),
      bodies_(bodies),
      a_(joint.a.body->solver_place),
      b_(joint.b.body->solver_place),
      seconds_(substep_seconds),
      softness_(Softness::stiffest(substep_seconds, kDampingRatio)),
      min_(joint.settings.min),
      max_(joint.settings.max),
      rest_(joint.settings.rest.value_or(joint.first_position)),
      drive_(joint.drive_forces * substep_seconds) {
  const JointSettings& settings = joint.settings;
  if (keeps_length(joint)) min_ = max_ = rest_;
  // A spring joint's default bounce looks the same whatever hangs on it.
  const float mass = joint.type == JointType::kSpring
                         ? 1 / (joint.a.body->inverse_mass + joint.b.body->inverse_mass)
                         : 0;
  constexpr float kAngularFrequency = 2 * 2 * std::numbers::pi_v<float>;
  stiffness_ = settings.stiffness.value_or(mass * squared(kAngularFrequency));
  damping_ = settings.damping.value_or(2 * 0.2F * std::sqrt(stiffness_ * mass));
  has_drive_ =
      min_ > -kUnlimited || max_ < kUnlimited || settings.motor || stiffness_ > 0 || damping_ > 0;

  first_apart_ = anchors_apart(joint) - end_of(joint.b).arm + end_of(joint.a).arm;
  for (int i = 0; i < Joint::kMaxLocks; ++i) {
    directions_[i].impulse = joint.lock_forces[i] * substep_seconds;
  }
  build();
}

JointEnd JointSolver::end_of(const Joint::Mount& mount) const {
  const int place = mount.body->solver_place;
  return {mount, place == 0 ? mount.body->rotation : bodies_.rotations[place],
          bodies_.velocities[place]};
}

/// Gram-Schmidt, weighed by the bodies' mobility. It takes each impulse as being along the plain
/// row, and leaves it as being along the new direction.
void JointSolver::build() {
  const JointEnd a = end_of(joint_.a);
  const JointEnd b = end_of(joint_.b);
  const Vector shift = bodies_.moves[b_].linear - bodies_.moves[a_].linear;
  rows_ = JointRows(joint_, a, b, first_apart_ + b.arm - a.arm + shift);
  joint_.position = rows_.free().position;
  arm_b_ = b.arm;

  const Mobility& of_a = bodies_.mobilities[a_];
  const Mobility& of_b = bodies_.mobilities[b_];
  for (int i = 0; i < rows_.locks + static_cast<int>(has_drive_); ++i) {
    Direction& direction = directions_[i];
    Row& row = direction.row = rows_.rows[i];
    if (i == rows_.locks) direction.impulse = drive_.total();
    float lost_yield = 0;
    for (int j = 0; j < i; ++j) {
      Direction& earlier = directions_[j];
      const float overlap = row.speed(earlier.yield_a, earlier.yield_b);
      const float share = direction.shares[j] = overlap * earlier.mass;
      row.subtract(earlier.row, share);
      earlier.impulse += direction.impulse * share;
      lost_yield += overlap * share;
    }
    direction.yield_a = of_a.apply({row.along, row.lever_a}) * -1;
    direction.yield_b = of_b.apply({row.along, row.lever_b});
    // Axis locks can leave a row nothing of its own to do.
    const float yield = row.speed(direction.yield_a, direction.yield_b);
    direction.mass = yield > 1e-9F * lost_yield ? 1 / yield : 0;
  }
}

std::array<float, Joint::kMaxLocks> JointSolver::lock_impulses() const {
  std::array<float, Joint::kMaxLocks> impulses{};
  for (int j = rows_.locks - 1; j >= 0; --j) {
    impulses[j] = directions_[j].impulse;
    if (has_drive_) impulses[j] -= drive_.total() * directions_[rows_.locks].shares[j];
    for (int i = j + 1; i < rows_.locks; ++i) impulses[j] -= impulses[i] * directions_[i].shares[j];
  }
  return impulses;
}

float JointSolver::speed(const Direction& direction) const {
  return direction.row.speed(bodies_.velocities[a_], bodies_.velocities[b_]);
}

void JointSolver::apply(const Direction& direction, float impulse) {
  bodies_.velocities[a_] += direction.yield_a * impulse;
  bodies_.velocities[b_] += direction.yield_b * impulse;
}

/// The locks do not affect each other, so all are summed before any is applied.
template <typename Impulse>
void JointSolver::apply_to_locks(const Impulse& impulse_for) {
  Twist a = bodies_.velocities[a_];
  Twist b = bodies_.velocities[b_];
  for (Direction& lock : locks()) {
    const float impulse = impulse_for(lock);
    a += lock.yield_a * impulse;
    b += lock.yield_b * impulse;
  }
  bodies_.velocities[a_] = a;
  bodies_.velocities[b_] = b;
}

void JointSolver::warm_start() {
  if (joint_.broken) return;
  stretch_ = joint_.position - rest_;
  apply_to_locks([](const Direction& lock) { return lock.impulse; });
  if (has_drive_) apply(directions_[rows_.locks], drive_.total());
}

void JointSolver::push() { solve(/*pushes=*/true); }
void JointSolver::relax() { solve(/*pushes=*/false); }

void JointSolver::measure() {
  if (joint_.broken) return;
  const Twist& a = bodies_.velocities[a_];
  const Twist& b = bodies_.velocities[b_];
  // Rows that hang on rotations alone still hold while the bodies hardly turn.
  constexpr float kNegligibleSpin = 0.3F;
  if (!joint_.has_two_anchors() && joint_.type != JointType::kSlider &&
      std::max(a.angular.length2(), b.angular.length2()) < squared(kNegligibleSpin)) {
    for (Direction& lock : locks()) lock.row.position += lock.row.speed(a, b) * seconds_;
    joint_.position += rows_.free().speed(a, b) * seconds_;
    return;
  }
  // The impulses were given along the old rows. Along the new ones they are only a guess.
  const auto impulses = lock_impulses();
  for (int i = 0; i < rows_.locks; ++i) directions_[i].impulse = impulses[i];
  build();
}

/// Pushing aims along the chord of a swing and not along its tangent, which would drain energy.
void JointSolver::solve(bool pushes) {
  if (joint_.broken) return;
  if (has_drive_) solve_drive(pushes);
  apply_to_locks([&](Direction& lock) {
    float change = -lock.mass * speed(lock);
    if (pushes) {
      const float pull =
          std::clamp(lock.row.position * softness_.rate, -kTopPullSpeed, kTopPullSpeed);
      change = softness_.change(lock.mass, lock.impulse,
                                speed(lock) + lock.row.curvature * seconds_ / 2 + pull);
    }
    lock.impulse += change;
    return change;
  });
}

float JointSolver::motor_speed(const Motor& motor) const {
  const float position = joint_.position;
  float wanted = motor.speed;
  if (motor.target) {
    constexpr float kApproachRate = 20;
    const float distance = std::abs(*motor.target - position);
    const float top = motor.speed == 0 ? kUnlimited : std::abs(motor.speed);
    // Slow enough to stop on the target with half of its force.
    const float mass = directions_[rows_.locks].mass;
    const float stoppable = std::sqrt(motor.max_force / mass * std::max(distance, 1e-9F));
    wanted = std::copysign(std::min({top, distance * kApproachRate, stoppable}),
                           *motor.target - position);
  }
  // It never fights a limit.
  return std::clamp(wanted, std::min(min_ - position, 0.F) / seconds_,
                    std::max(max_ - position, 0.F) / seconds_);
}

void JointSolver::solve_drive(bool pushes) {
  const Direction& free = directions_[rows_.locks];
  if (free.mass == 0) return;
  const float before = drive_.total();
  const float first_speed = speed(free) + (pushes ? free.row.curvature * seconds_ / 2 : 0);
  const auto speed_now = [&] { return first_speed + (drive_.total() - before) / free.mass; };

  if (stiffness_ > 0 || damping_ > 0) {
    // Taken at the start of the substep a spring loses no energy; at its end it is always stable.
    const float stiff = stiffness_ * squared(seconds_);
    const float drag = std::min(2 * stiff / free.mass, 1.F) * stiff + damping_ * seconds_;
    drive_.spring -= (stiffness_ * seconds_ * stretch_ + drag * speed_now() + drive_.spring) /
                     (1 + drag / free.mass);
  }
  if (const auto& motor = joint_.settings.motor) {
    const float most = motor->max_force * seconds_;
    drive_.motor =
        std::clamp(drive_.motor + free.mass * (motor_speed(*motor) - speed_now()), -most, most);
  }

  const auto limit = [&](float& impulse, float gap, float opening) {
    if (gap == kUnlimited) return;
    const float slack = gap > 0 ? gap / seconds_ : 0;
    const float change =
        pushes && gap <= 0
            ? softness_.change(free.mass, impulse,
                               opening + std::max(gap * softness_.rate, -kTopPullSpeed))
            : -free.mass * (opening + (min_ == max_ && !pushes ? 0 : slack));
    impulse = std::max(impulse + change, 0.F);
  };
  limit(drive_.lower, joint_.position - min_, speed_now());
  limit(drive_.upper, max_ - joint_.position, -speed_now());
  const float opposed = std::min(drive_.lower, drive_.upper);
  drive_.lower -= opposed;
  drive_.upper -= opposed;
  apply(free, drive_.total() - before);
}

void JointSolver::end_substep() {
  if (joint_.broken) return;
  Twist impulse;
  for (int i = 0; i < rows_.locks + static_cast<int>(has_drive_); ++i) {
    const float amount = i < rows_.locks ? directions_[i].impulse : drive_.total();
    impulse += Twist{directions_[i].row.along, directions_[i].row.lever_b} * amount;
  }
  impulse.angular -= arm_b_.cross(impulse.linear);  // About the anchor.
  step_impulse_ += impulse;

  const JointSettings& settings = joint_.settings;
  joint_.broken = impulse.linear.length2() > squared(settings.break_force * seconds_) ||
                  impulse.angular.length2() > squared(settings.break_torque * seconds_);
  if (!joint_.broken) return;
  // It gives back what it could not have held.
  const float held =
      seconds_ * std::min(settings.break_force / (impulse.linear.length() + 1e-20F),
                          settings.break_torque / (impulse.angular.length() + 1e-20F));
  apply_to_locks([&](const Direction& lock) { return lock.impulse * (held - 1); });
  if (has_drive_) apply(directions_[rows_.locks], drive_.total() * (held - 1));
}

void JointSolver::store(int substeps) {
  const auto impulses = lock_impulses();
  for (int i = 0; i < Joint::kMaxLocks; ++i) joint_.lock_forces[i] = impulses[i] / seconds_;
  joint_.drive_forces = drive_ * (1 / seconds_);
  joint_.load = step_impulse_ * (1 / (seconds_ * static_cast<float>(substeps)));
}

}  // namespace tickwire::physics
