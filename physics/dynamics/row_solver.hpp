#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/substep.hpp"
#include "physics/world/row.hpp"

namespace tickwire::physics {

/// Solves the movers' rows in each substep. It takes them one by one, since those of a mover all
/// share its body.
class RowSolver {
 public:
  explicit RowSolver(SolverBodies& bodies) : bodies_(bodies) {}

  void prepare(std::span<Row* const> rows, float substep_seconds);
  void store(int substeps);

  /// It follows the other constraints' warm starts. Stops come to a step with no first guess, so
  /// here they take up whatever those have pressed against them.
  void warm_start();
  /// Null stands for all islands.
  void solve(const IslandSet* islands);
  /// A solve after this takes back the speed with which a stop has pushed.
  void measure_gaps();
  void end_substep();

 private:
  struct Line {
    Twist on_a;  // These hold the axis and its moment about each centre.
    Twist on_b;
    Twist yield_a;  // A unit impulse changes each velocity by these.
    Twist yield_b;
    Row* row;
    int a;
    int b;
    float mass;  // A spring's is softened, and it gives back a `leak` of its impulse so far.
    float leak;
    float slack;  // It lets the row's speed be this much below the one that was asked for.
    float least;
    float most;
    float gap;
    float impulse;
    float last_impulse;
    float step_impulse;
  };

  [[nodiscard]] static float opening(const Line& line, const std::vector<Twist>& twists);
  void apply(const Line& line, float impulse);
  void solve(Line& line);

  SolverBodies& bodies_;
  float seconds_ = 0;
  float elapsed_ = 0;
  std::vector<Line> lines_;
};

}  // namespace tickwire::physics
