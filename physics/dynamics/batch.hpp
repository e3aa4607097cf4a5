#pragma once

#include "physics/dynamics/substep.hpp"
#include "physics/dynamics/wide.hpp"

namespace tickwire::physics {

/// The bodies of eight constraints, of which no two share a dynamic one.
class Batch {
 public:
  /// Null stands for every island.
  [[nodiscard]] Mask lanes_in(const IslandSet* islands) const {
    if (islands == nullptr) return ~Mask{};
    Mask lanes;
    for (int lane = 0; lane < kLanes; ++lane) lanes[lane] = islands->flag(islands_[lane]);
    return lanes;
  }

  /// Adds the islands of these lanes to a set.
  void mark(Mask lanes, IslandSet& islands) const {
    if (!any(lanes)) return;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (lanes[lane] != 0 && islands_[lane] != 0) islands.add(islands_[lane]);
    }
  }

 protected:
  /// A pass that changes no speed by more than this has settled an impact.
  static constexpr float kNegligibleSpeed = 0.01F;

  struct Side {
    std::array<int, kLanes> places;      // They count among the solver's bodies.
    std::array<Twist*, kLanes> targets;  // New velocities are written here.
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
              targets,
              inverse_mass * scale,
              {inverse_inertia.diagonal * scale, inverse_inertia.others * scale}};
    }

    void write(const WideTwist& velocity) const { write(velocity, targets); }
    void write_at_places(const WideTwist& twist, std::vector<Twist>& twists) const {
      std::array<Twist*, kLanes> at;
      for (int lane = 0; lane < kLanes; ++lane) at[lane] = &twists[places[lane]];
      write(twist, at);
    }
    /// It takes a copy of the pointers, which the stores cannot be aliasing.
    static void write(const WideTwist& twist, std::array<Twist*, kLanes> at) {
      scatter(twist.linear, [&](int lane) -> Vector& { return at[lane]->linear; });
      scatter(twist.angular, [&](int lane) -> Vector& { return at[lane]->angular; });
    }
  };

  /// The places must have been set.
  void gather_bodies(SolverBodies& bodies) {
    for (int lane = 0; lane < kLanes; ++lane) {
      islands_[lane] = bodies.island_of(a_.places[lane], b_.places[lane]);
    }
    for (Side* side : {&a_, &b_}) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const int place = side->places[lane];
        side->targets[lane] = bodies.is_dynamic(place) ? &bodies.velocities[place] : &sink_;
      }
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
    a_.write(a);
    b_.write(b);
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
  std::array<int, kLanes> islands_;
  Twist sink_;  // It takes the writes to bodies that other threads' batches may share.
};

}  // namespace tickwire::physics
