#pragma once

#include "physics/dynamics/joint_rows.hpp"
#include "physics/dynamics/substep.hpp"

namespace tickwire::physics {

/// One joint through the substeps of one step, with the same passes as a contact. Its rows are
/// made independent of each other, so that a single sweep solves them all exactly.
class JointSolver {
 public:
  JointSolver(Joint& joint, SolverBodies& bodies, float substep_seconds);

  void warm_start();
  void push();
  /// Follows the bodies to where the substep has taken them.
  void measure();
  void relax();
  /// Breaks the joint if the substep asked too much of it.
  void end_substep();
  void store(int substeps);

 private:
  /// A row, less its share in the rows before it.
  struct Direction {
    Row row;
    Twist yield_a;  // The change of velocity that a unit impulse gives.
    Twist yield_b;
    float mass;
    float impulse;
    std::array<float, Joint::kMaxLocks> shares;
  };

  void build();
  void solve(bool pushes);
  template <typename Impulse>
  void apply_to_locks(const Impulse& impulse_for);
  [[nodiscard]] std::span<Direction> locks() { return std::span(directions_).first(rows_.locks); }
  void solve_drive(bool pushes);
  void apply(const Direction& direction, float impulse);
  [[nodiscard]] float speed(const Direction& direction) const;
  [[nodiscard]] float motor_speed(const Motor& motor) const;
  /// Along the rows as the joint gives them.
  [[nodiscard]] std::array<float, Joint::kMaxLocks> lock_impulses() const;
  [[nodiscard]] JointEnd end_of(const Joint::Mount& mount) const;

  Joint& joint_;
  SolverBodies& bodies_;
  int a_;
  int b_;
  float seconds_;
  Softness softness_;
  float min_;
  float max_;
  float rest_;
  float stiffness_ = 0;
  float damping_ = 0;
  bool has_drive_;

  Vector first_apart_;  // Of the anchors, less their arms.
  Vector arm_b_;
  float stretch_ = 0;  // As the substep began.
  JointRows rows_;
  std::array<Direction, Joint::kMaxLocks + 1> directions_;
  Joint::Drive drive_;
  Twist step_impulse_;
};

}  // namespace tickwire::physics
