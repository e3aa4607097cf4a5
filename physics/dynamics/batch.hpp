#pragma once

#include "physics/dynamics/substep.hpp"
#include "physics/dynamics/wide.hpp"

namespace tickwire::physics {

/// The bodies of eight constraints, of which no two share a dynamic one.
class Batch {
 protected:
  /// A pass that changes no speed by more than this has settled a blow.
  static constexpr float kNegligibleSpeed = 0.01F;

  struct Side {
    std::array<int, kLanes> places;  // Among the solver's bodies.
    WideVector inverse_mass;
    WideSymmetric inverse_inertia;

    [[nodiscard]] WideTwist read(const std::vector<Twist>& twists) const {
      const Twist* all = twists.data();
      return {gather([&](int lane) -> const Vector& { return all[places[lane]].linear; }),
              gather([&](int lane) -> const Vector& { return all[places[lane]].angular; })};
    }

    /// The change of velocity from an impulse and its moment, both times `scale`.
    [[nodiscard]] WideTwist yield(const WideVector& impulse, const WideVector& moment,
                                  Wide scale) const {
      return {inverse_mass * impulse * scale, inverse_inertia * moment * scale};
    }

    [[nodiscard]] Side scaled(Wide scale) const {
      return {places,
              inverse_mass * scale,
              {inverse_inertia.diagonal * scale, inverse_inertia.others * scale}};
    }

    void write(const WideTwist& twist, std::vector<Twist>& twists) const {
      Twist* all = twists.data();
      const std::array<int, kLanes> at = places;  // A copy, which the stores cannot be aliasing.
      scatter(twist.linear, [&](int lane) -> Vector& { return all[at[lane]].linear; });
      scatter(twist.angular, [&](int lane) -> Vector& { return all[at[lane]].angular; });
    }
  };

  /// Once the places are set.
  void gather_mobilities(const SolverBodies& bodies) {
    for (Side* side : {&a_, &b_}) {
      const auto of = [&](int lane) -> const Mobility& {
        return bodies.mobilities[side->places[lane]];
      };
      const auto row = [&](int index) {
        return gather([&](int lane) -> const Vector& { return of(lane).angular[index]; });
      };
      const WideVector x = row(0);
      const WideVector y = row(1);
      side->inverse_mass = gather([&](int lane) -> const Vector& { return of(lane).linear; });
      side->inverse_inertia = {{x.x, y.y, row(2).z}, {y.z, x.z, x.y}};
    }
  }

  /// By how much each body of a side should count as lighter than it is.
  static Wide mass_split(const Side& side, const SolverBodies& bodies) {
    return collect([&](int lane) { return bodies.mass_splits[side.places[lane]]; });
  }

  /// Lets `solve(a, b)` change the velocities.
  template <typename Solve>
  void with_velocities(SolverBodies& bodies, const Solve& solve) const {
    WideTwist a = a_.read(bodies.velocities);
    WideTwist b = b_.read(bodies.velocities);
    solve(a, b);
    a_.write(a, bodies.velocities);
    b_.write(b, bodies.velocities);
  }

  /// Gives `b` an impulse, and `a` its opposite. Each has the impulse's moment about its centre.
  void apply(const WideVector& impulse, const WideVector& moment_a, const WideVector& moment_b,
             WideTwist& a, WideTwist& b) const {
    a.linear -= a_.inverse_mass * impulse;
    b.linear += b_.inverse_mass * impulse;
    a.angular -= a_.inverse_inertia * moment_a;
    b.angular += b_.inverse_inertia * moment_b;
  }

  Side a_;
  Side b_;
};

}  // namespace tickwire::physics
