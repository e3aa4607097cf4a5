#include "physics/dynamics/joint_solver.hpp"

#include "physics/dynamics/joint_batch_inl.hpp"
#include "physics/dynamics/vectorise.hpp"

namespace tickwire::physics {

JointSolver::JointSolver(SolverBodies& bodies, bool use_avx2)
    : bodies_(bodies), use_avx2_(use_avx2) {}

JointSolver::~JointSolver() = default;

template <typename Pass>
void JointSolver::run(const Pass& pass, bool backward) {
  if (batch_count_ == 0) return;
  vectorised(use_avx2_, [&] {
    for (std::size_t i = 0; i < batch_count_; ++i) {
      pass(batches_[backward ? batch_count_ - 1 - i : i]);
    }
  });
}

void JointSolver::prepare(std::span<Joint* const> joints, float substep_seconds) {
  constexpr float kDampingRatio = 2;
  softness_ = Softness::stiffest(substep_seconds, kDampingRatio);
  batch_count_ = 0;
  if (joints.empty()) return;

  colouring_.start(bodies_);
  for (const Joint* joint : joints) {
    colouring_.add(bodies_.places[*joint->a.body], bodies_.places[*joint->b.body],
                   static_cast<int>(joint->type));
  }
  std::span<const int> lanes = colouring_.deal();
  batch_count_ = lanes.size() / kLanes;
  if (batches_.size() < batch_count_) batches_.resize(batch_count_);

  run([&](JointBatch& batch) {
    JointLanes members;
    std::size_t count = 0;
    for (const int index : lanes.first(kLanes)) {
      if (index != Colouring::kIdle) members[count++] = joints[index];
    }
    lanes = lanes.subspan(kLanes);
    batch.prepare(std::span(members).first(count), bodies_, substep_seconds);
  });
}

void JointSolver::store(int substeps) {
  run([&](JointBatch& batch) { batch.store(substeps); });
}

void JointSolver::warm_start() {
  run([&](JointBatch& batch) { batch.warm_start(bodies_); });
}

void JointSolver::push(const IslandSet* islands, const IslandSet* under_impact) {
  run([&](JointBatch& batch) {
    if (const Mask lanes = batch.lanes_in(islands); any(lanes))
      batch.push(lanes, batch.lanes_in(under_impact), bodies_, softness_);
  });
}

void JointSolver::measure() {
  run([&](JointBatch& batch) { batch.measure(bodies_); });
}

/// Sweeping back the other way carries a pull along a chain in both directions.
void JointSolver::relax(const IslandSet* islands) {
  run(
      [&](JointBatch& batch) {
        if (const Mask lanes = batch.lanes_in(islands); any(lanes)) batch.relax(lanes, bodies_);
      },
      /*backward=*/true);
}

void JointSolver::end_substep() {
  run([&](JointBatch& batch) { batch.end_substep(bodies_); });
}

void JointSolver::note_load() {
  run([&](JointBatch& batch) { batch.note_load(); });
}

void JointSolver::drop_jolt(const IslandSet* islands) {
  run([&](JointBatch& batch) { batch.drop_jolt(batch.lanes_in(islands)); });
}

void JointSolver::find_unsettled(const IslandSet* islands, IslandSet& unsettled) {
  run([&](JointBatch& batch) {
    if (const Mask lanes = batch.lanes_in(islands); any(lanes))
      batch.mark(batch.find_unsettled() & lanes, unsettled);
  });
}

}  // namespace tickwire::physics
