#include "physics/dynamics/row_solver.hpp"

#include <utility>

namespace tickwire::physics {
namespace {

float power(const Twist& wrench, const Twist& twist) {
  const Quad terms =
      quad(wrench.linear) * quad(twist.linear) + quad(wrench.angular) * quad(twist.angular);
  return terms[0] + terms[1] + terms[2];
}

}  // namespace

void RowSolver::prepare(std::span<Row* const> rows, float substep_seconds) {
  seconds_ = substep_seconds;
  elapsed_ = 0;
  lines_.clear();
  for (Row* row : rows) {
    Line line{.on_a = row->on_a(),
              .on_b = row->on_b(),
              .row = row,
              .a = bodies_.places[*row->a],
              .b = bodies_.places[*row->b],
              .least = row->min_force * seconds_,
              .most = row->max_force * seconds_,
              .gap = row->gap};
    if (line.a != 0) line.yield_a = bodies_.mobilities[line.a].apply(line.on_a);
    line.yield_b = bodies_.mobilities[line.b].apply(line.on_b);
    const float yield = power(line.on_a, line.yield_a) + power(line.on_b, line.yield_b);
    if (row->kind == Row::Kind::kSpring) {
      const float firmness = (row->damping + seconds_ * row->stiffness) * seconds_;
      line.leak = 1 / (1 + firmness * yield);
      line.mass = firmness * line.leak;
    } else {
      line.mass = yield > 0 ? 1 / yield : 0;
    }
    line.impulse = line.last_impulse = std::clamp(row->force * seconds_, line.least, line.most);
    lines_.push_back(line);
  }
}

void RowSolver::store(int substeps) {
  const float rate = 1 / (seconds_ * static_cast<float>(substeps));
  for (const Line& line : lines_) line.row->force = line.step_impulse * rate;
}

float RowSolver::opening(const Line& line, const std::vector<Twist>& twists) {
  const float of_b = power(line.on_b, twists[line.b]);
  return line.a == 0 ? of_b : of_b - power(line.on_a, twists[line.a]);
}

void RowSolver::apply(const Line& line, float impulse) {
  if (line.a != 0) bodies_.velocities[line.a] += line.yield_a * -impulse;
  bodies_.velocities[line.b] += line.yield_b * impulse;
}

void RowSolver::solve(Line& line) {
  const float excess = opening(line, bodies_.velocities) - line.row->speed + line.slack;
  const float impulse =
      std::clamp(line.impulse * (1 - line.leak) - line.mass * excess, line.least, line.most);
  apply(line, impulse - std::exchange(line.impulse, impulse));
}

void RowSolver::warm_start() {
  constexpr float kEasingRate = 20;  // A stop undoes its overlap so many times a second,
  constexpr float kEasingSpeed = 1;  // but no faster than this.
  for (const Line& line : lines_) apply(line, line.impulse);
  for (Line& line : lines_) {
    const Row& row = *line.row;
    if (row.kind == Row::Kind::kStop) {
      line.slack =
          line.gap > 0 ? line.gap / seconds_ : std::max(line.gap * kEasingRate, -kEasingSpeed);
      solve(line);
    } else if (row.stiffness > 0) {
      line.slack = line.gap * row.stiffness / (row.damping + seconds_ * row.stiffness);
    }
  }
}

void RowSolver::solve(const IslandSet* islands) {
  for (Line& line : lines_) {
    if (islands == nullptr || islands->contains(bodies_.islands[line.b])) solve(line);
  }
}

void RowSolver::measure_gaps() {
  elapsed_ += seconds_;
  for (Line& line : lines_) {
    const Row& row = *line.row;
    if (row.kind != Row::Kind::kStop && row.stiffness == 0) continue;
    line.gap = row.gap + opening(line, bodies_.moves) - row.speed * elapsed_;
    if (row.kind == Row::Kind::kStop) line.slack = std::max(line.gap, 0.F) / seconds_;
  }
}

/// A load lasts, and is the best guess for the next substep. The impulse of an impact does not.
void RowSolver::end_substep() {
  for (Line& line : lines_) {
    line.step_impulse += line.impulse;
    if (line.row->kind != Row::Kind::kStop) continue;
    const float before = std::exchange(line.last_impulse, line.impulse);
    line.impulse = std::min(line.impulse, before);
  }
}

}  // namespace tickwire::physics
