#pragma once

#include <array>
#include <span>
#include <vector>

#include "physics/dynamics/colouring.hpp"
#include "physics/world/joint.hpp"

namespace tickwire::physics {

class JointBatch;
class TreeBatch;

/// What the sweeps over trees of joints keep for each body, by its place.
struct TreeScratch {
  std::vector<std::array<Vector, 7>> mobilities;  // Each holds the parts of a WideMobility.
  std::vector<Twist> velocities;
  std::vector<Twist> impulses;
};

/// Sorts joints into batches of eight, and runs each pass over them in the widest instruction set
/// at hand. The passes are those of JointBatch. Long trees are solved directly, and the rest
/// iterate.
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
  template <typename Batch>
  struct Batches {
    std::vector<Joint*> joints;
    Colouring colouring{Colouring::Aim::kOrder};  // One pass then carries a pull along a chain.
    std::vector<Batch> batches;
  };

  template <typename Batch, typename Pass>
  void run(Batches<Batch>& set, Workers& workers, Sweep sweep, const Pass& pass);
  template <typename Pass>
  void run_all(Workers& workers, Sweep sweep, const Pass& pass);
  template <typename Batch, typename Then>
  void fill(Batches<Batch>& set, float substep_seconds, const Then& then);
  void factor_trees(bool is_first);
  void solve_trees(const IslandSet* islands, const IslandSet* under_impact, bool pushes);

  SolverBodies& bodies_;
  bool use_avx2_;
  Softness softness_;
  Batches<JointBatch> iterated_;
  Batches<TreeBatch> trees_;
  TreeScratch scratch_;
};

}  // namespace tickwire::physics
