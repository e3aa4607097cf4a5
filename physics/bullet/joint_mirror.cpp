#include "physics/bullet/joint_mirror.hpp"

#include <BulletDynamics/ConstraintSolver/btFixedConstraint.h>
#include <BulletDynamics/ConstraintSolver/btHingeConstraint.h>
#include <BulletDynamics/ConstraintSolver/btPoint2PointConstraint.h>
#include <BulletDynamics/ConstraintSolver/btSliderConstraint.h>

namespace tickwire::physics::bullet {
namespace {

std::unique_ptr<btTypedConstraint> make_locks(const Joint& joint, Mirror& a, Mirror& b) {
  const Frame in_a = a.inertial_frame().inverseTimes(Frame(joint.a.rotation, joint.a.anchor));
  const Frame in_b = b.inertial_frame().inverseTimes(Frame(joint.b.rotation, joint.b.anchor));
  switch (joint.type) {
    case JointType::kFixed:
      return std::make_unique<btFixedConstraint>(a, b, in_a, in_b);
    case JointType::kBall:
      return std::make_unique<btPoint2PointConstraint>(a, b, in_a.getOrigin(), in_b.getOrigin());
    case JointType::kHinge:
      return std::make_unique<btHingeConstraint>(a, b, in_a, in_b);
    case JointType::kSlider: {
      const Frame x_along_z(Matrix(0, 1, 0, 0, 0, 1, 1, 0, 0));  // Bullet's slider runs along X.
      return std::make_unique<btSliderConstraint>(a, b, in_a * x_along_z, in_b * x_along_z, true);
    }
    default:
      return nullptr;
  }
}

/// Returns the change of speed that a unit impulse gives.
float inverse_mass_along(const Jacobian& jacobian, const Joint& joint) {
  const auto share = [&](const Body& body, const Vector& lever) {
    const Twist change = body.mobility().apply({jacobian.along, lever});
    return change.linear.dot(jacobian.along) + change.angular.dot(lever);
  };
  return share(*joint.a.body, jacobian.lever_a) + share(*joint.b.body, jacobian.lever_b);
}

float motor_speed_for(const Joint& joint, int coordinate, const FreeCoordinate& free,
                      float seconds) {
  const auto& [jacobian, position] = free;
  const Motor motor = joint.motor(coordinate);
  float speed = motor.speed;
  if (motor.target) {
    const float distance = std::abs(*motor.target - position);
    // It goes slowly enough to stop on the target with half of its force.
    const float stoppable =
        std::sqrt(motor.max_force * inverse_mass_along(jacobian, joint) * distance);
    const float top = motor.speed == 0 ? kUnlimited : std::abs(motor.speed);
    speed = std::copysign(std::min({distance / (3 * seconds), top, stoppable}),
                          *motor.target - position);
  }
  // It never fights a limit.
  const auto [min, max] = joint.limits(coordinate);
  return std::clamp(speed, std::min(min - position, 0.F) / seconds,
                    std::max(max - position, 0.F) / seconds);
}

}  // namespace

JointMirror::JointMirror(Joint& joint, Mirror& a, Mirror& b)
    : joint_(joint), a_(a), b_(b), locks_(make_locks(joint, a, b)) {
  if (locks_) locks_->setUserConstraintPtr(&load_);
}

void JointMirror::add_rows(float seconds, std::deque<RowConstraint>& rows) {
  const JointSettings& settings = joint_.settings;
  load_ = {settings.break_force, settings.break_torque};
  // A hinge has to count its turns, driven or not.
  const unsigned wanted =
      joint_.driven_coordinates() | static_cast<unsigned>(joint_.type == JointType::kHinge);
  for (int coordinate = 0; coordinate < Joint::kCoordinates; ++coordinate) {
    if ((wanted >> coordinate & 1) != 0) add_drive(coordinate, seconds, rows);
  }
}

void JointMirror::add_drive(int coordinate, float seconds, std::deque<RowConstraint>& rows) {
  const auto [min, max] = joint_.limits(coordinate);
  const Joint::Spring spring = joint_.spring(coordinate);
  const float max_force = joint_.motor(coordinate).max_force;
  const FreeCoordinate free = free_coordinate_of(joint_, coordinate);
  const Jacobian& forward = free.jacobian;
  if (coordinate == Joint::kPosition) joint_.position = free.position;
  const auto add = [&](const Jacobian& jacobian, const Row& row) {
    rows.emplace_back(a_, b_, jacobian, row, kUnlimited, load_);
  };
  if (spring.stiffness > 0 || spring.damping > 0) {
    add(forward, {.kind = Row::Kind::kSpring,
                  .gap = free.position - spring.rest,
                  .stiffness = spring.stiffness,
                  .damping = spring.damping,
                  .min_force = -kUnlimited});
  }
  if (max_force > 0) {
    add(forward, {.kind = Row::Kind::kMotor,
                  .speed = motor_speed_for(joint_, coordinate, free, seconds),
                  .min_force = -max_force,
                  .max_force = max_force});
  }
  if (min == max) {
    // Like the rows of Bullet's own joints, it takes back a fifth of its error in each step.
    const float speed = 0.2F * (min - free.position) / seconds;
    return add(forward, {.kind = Row::Kind::kMotor, .speed = speed, .min_force = -kUnlimited});
  }
  if (min > -kUnlimited) add(forward, {.kind = Row::Kind::kStop, .gap = free.position - min});
  if (max < kUnlimited) {
    add({-forward.along, -forward.lever_a, -forward.lever_b},
        {.kind = Row::Kind::kStop, .gap = max - free.position});
  }
}

void JointMirror::return_load() const {
  const Vector& force = load_.on_b.linear;
  const Vector arm = joint_.b.body->frame().getBasis() * joint_.b.arm();
  joint_.load = {force, load_.on_b.angular - arm.cross(force)};
  // A row that gives its most may, by rounding, fall just short of it.
  constexpr float kNearly = 0.9999F;
  joint_.broken = force.length() > kNearly * load_.most_force ||
                  joint_.load.angular.length() > kNearly * load_.most_torque;
}

}  // namespace tickwire::physics::bullet
