#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "physics/collision/backstop.hpp"
#include "physics/collision/narrow_phase.hpp"
#include "physics/collision/space.hpp"
#include "physics/collision/touch_events.hpp"
#include "physics/dynamics/group_solver.hpp"
#include "physics/dynamics/path_driver.hpp"
#include "physics/movers/movers.hpp"
#include "physics/world/journal.hpp"
#include "physics/world/sieve.hpp"

namespace tickwire::physics {

/// What a World holds, and its step.
class Simulation {
 public:
  struct Force {
    BodyId body;
    Twist wrench;
    std::optional<Vector> point;  // In the body's frame.
    std::int64_t steps_left;
  };

  explicit Simulation(const WorldDef& world);

  void step();

  /// Has a body take part in the next step, and show in the next report.
  void wake(Body& body);
  /// Wakes all that may rest or hang on a body.
  void wake_around(Body& body);
  void apply_impulse(Body& body, const Twist& impulse, const Vector& lever);
  /// For the step that is under way.
  void apply_force(Body& body, const Twist& force, const Vector& lever);
  void remove(Body& body);
  void remove(Joint& joint);
  /// Removes a joint, with an event.
  void break_off(Joint& joint);

  const WorldDef definition;
  const float step_seconds;
  std::vector<Event> events;
  std::unordered_map<BodyId, Body> bodies;
  std::unordered_map<JointId, Joint> joints;
  Body ground;  // The other end of joints to the world. It is in no list.
  std::map<BodyId, PathDriver> drivers;
  std::vector<Force> forces;
  Space space{events};
  Journal journal;
  Movers movers{*this};
  std::uint32_t bodies_made = 0;
  std::uint32_t joints_made = 0;

 private:
  void drive_kinematics();
  void apply_forces();
  void set_gravity(Body& body) const;
  void find_contacts();
  void find_neighbours(Body& body);
  void rouse(Body& body);
  void move_bodies();
  void finish_paths();

  AwakeBodies awake_;
  Sieve<Pair*> near_pairs_;
  Sieve<Pair*> far_pairs_;
  std::vector<Pair*> active_pairs_;
  std::vector<Joint*> active_joints_;
  std::vector<Body*> strays_;
  NarrowPhase narrow_phase_{step_seconds};
  Islands islands_{definition.tick_rate};
  GroupSolver solver_{step_seconds, definition.use_avx2};
  Backstop backstop_{space};
  TriggerWatch triggers_;
};

/// The end that a change to the joint disturbs. A static one may be the floor under everything.
Body& loose_end(const Joint& joint);

}  // namespace tickwire::physics
