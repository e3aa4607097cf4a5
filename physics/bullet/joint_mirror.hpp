#pragma once

#include <deque>
#include <memory>

#include "physics/bullet/constraints.hpp"
#include "physics/bullet/mirror.hpp"

namespace tickwire::physics::bullet {

/// Bullet's copy of a joint. One of Bullet's constraints holds its locked directions. Its limits,
/// motor and spring are rows, since Bullet has those for only some types, and a hinge's for only
/// one turn.
class JointMirror {
 public:
  JointMirror(Joint& joint, Mirror& a, Mirror& b);
  JointMirror(const JointMirror&) = delete;
  JointMirror& operator=(const JointMirror&) = delete;

  /// A distance joint and a spring have none.
  [[nodiscard]] btTypedConstraint* locks() const { return locks_.get(); }
  /// Begins a step.
  void add_rows(float seconds, std::deque<RowConstraint>& rows);
  /// Gives the joint its load, and breaks it if that is too much.
  void return_load() const;
  [[nodiscard]] Joint& joint() const { return joint_; }

 private:
  void add_drive(int coordinate, float seconds, std::deque<RowConstraint>& rows);

  Joint& joint_;
  Mirror& a_;
  Mirror& b_;
  std::unique_ptr<btTypedConstraint> locks_;
  Load load_;
};

}  // namespace tickwire::physics::bullet
