#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/colouring.hpp"
#include "physics/world/joint.hpp"

namespace tickwire::physics {

class JointBatch;

/// Sorts joints into batches of eight, and runs each pass over them in the widest instruction set
/// at hand. The passes are those of JointBatch.
class JointSolver {
 public:
  JointSolver(SolverBodies& bodies, bool use_avx2);
  ~JointSolver();

  void prepare(std::span<Joint* const> joints, float substep_seconds);
  void store(int substeps);

  void warm_start();
  /// Under an impact the joints keep their shape: what they gave way by, they would spring back by.
  void push(const IslandSet* islands, const IslandSet* under_impact);
  void measure();
  void relax(const IslandSet* islands);
  void end_substep();
  void note_load();
  void drop_jolt(const IslandSet* islands);
  void find_unsettled(const IslandSet* islands, IslandSet& unsettled);

 private:
  template <typename Pass>
  void run(const Pass& pass, bool backward = false);

  SolverBodies& bodies_;
  bool use_avx2_;
  Softness softness_;
  Colouring colouring_{Colouring::Aim::kOrder};  // So that one pass carries a pull along a chain.
  std::vector<JointBatch> batches_;
  std::size_t batch_count_ = 0;
};

}  // namespace tickwire::physics
