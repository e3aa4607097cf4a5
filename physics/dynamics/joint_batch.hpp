#pragma once

#include <span>

#include "physics/dynamics/batch.hpp"
#include "physics/dynamics/joint_drive.hpp"
#include "physics/dynamics/joint_rows.hpp"

namespace tickwire::physics {

/// Up to eight joints of one type, with the same passes as contacts have. The rows of a joint are
/// made independent of each other, so that a single sweep solves them all exactly.
class JointBatch : public Batch {
 public:
  void prepare(std::span<Joint* const> joints, SolverBodies& bodies, float substep_seconds);
  void build_first(const SolverBodies& bodies) { build(~Mask{}, bodies, carried_impulses()); }
  void store(int substeps);

  void warm_start(SolverBodies& bodies);
  /// With `push` it takes back errors too, and otherwise it only stops their speed.
  void solve(Mask lanes, SolverBodies& bodies, const WideSoftness* push);
  /// Follows the bodies to where the substep has taken them.
  void measure(const SolverBodies& bodies);
  /// Breaks the joints of which the substep asked too much.
  void end_substep(SolverBodies& bodies);
  /// Around a substep with an impact in it, which is no guess for the next one.
  void note_load();
  void drop_jolt(Mask lanes);
  /// Whether the impulses have changed since it was last asked, or since `note_load`.
  Mask find_unsettled(Mask lanes);

 protected:
  using Impulses = WideArray<Joint::kMaxLocks>;

  /// Where the joints sit on the bodies of one side.
  struct Mount {
    WideVector arm;
    WideRotation rotation;
  };

  /// A row, less its share in the locks before it.
  struct Direction {
    JointRow row;
    Wide mass;
    Wide impulse;
    Impulses shares;
  };

  /// A coordinate that is driven in some lane, or whose turns must be counted.
  struct Freedom {
    int coordinate;
    bool is_driven;
    JointRow plain_row;
    Direction direction;
    JointDrive drive;
  };

  using Yields = std::array<std::array<WideTwist, 2>, Joint::kMaxLocks + 1>;

  [[nodiscard]] Mount gather_mount(const Side& side, Joint::Mount Joint::*end) const;
  static JointEnd end_of(const Side& side, const Mount& mount, const SolverBodies& bodies);
  [[nodiscard]] Impulses carried_impulses() const;
  [[nodiscard]] WideVector centres_apart(const SolverBodies& bodies) const;
  void make_locks(const JointPose& pose, const Impulses& impulses, std::span<Direction> made);
  void build(Mask lanes, const SolverBodies& bodies, const Impulses& impulses);
  void orthogonalise(Direction& direction, std::span<Direction> earlier, Yields& yields) const;
  /// Along the rows as the joints give them.
  [[nodiscard]] Impulses lock_impulses() const;
  /// The sum of all that the joints have done in this substep.
  [[nodiscard]] JointRow total_impulse() const;
  /// The speeds that the locks' impulses give, summed.
  [[nodiscard]] Wide strain() const;
  void apply_row(const JointRow& row, Wide impulse, WideTwist& a, WideTwist& b) const;
  [[nodiscard]] Wide speed_along(const JointRow& row, const WideTwist& a, const WideTwist& b,
                                 const WideSoftness* push) const;
  /// Returns the change of the drive's impulse.
  Wide drive(Mask lanes, Freedom& freedom, const WideTwist& a, const WideTwist& b,
             const WideSoftness* push) const;
  void break_lanes(Mask breaks);
  [[nodiscard]] std::span<Direction> locks() { return std::span(locks_).first(lock_count_); }
  [[nodiscard]] std::span<Freedom> freedoms() { return std::span(freedoms_).first(freedom_count_); }
  [[nodiscard]] std::span<const Freedom> freedoms() const {
    return std::span(freedoms_).first(freedom_count_);
  }

  JointLanes joints_;  // Idle lanes repeat the first joint, between bodies that cannot move.
  int joint_count_;
  JointType type_;
  int lock_count_;
  int freedom_count_;
  float seconds_;
  Mount mount_a_;
  Mount mount_b_;
  Wide mass_split_a_;
  Wide mass_split_b_;
  WideVector centres_apart_;  // As the step began.
  Wide break_impulse_;
  Wide break_moment_;

  WideVector arm_b_;
  WideTwist step_impulse_;
  Wide carried_strain_;
  Wide checked_strain_;
  std::array<Direction, Joint::kMaxLocks> locks_;
  std::array<Freedom, Joint::kCoordinates> freedoms_;
  WideRotation pose_;
};

}  // namespace tickwire::physics
