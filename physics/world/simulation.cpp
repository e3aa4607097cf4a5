#include "physics/world/simulation.hpp"

#include "physics/dynamics/flight.hpp"
#include "physics/dynamics/hubs.hpp"

namespace tickwire::physics {
namespace {

bool is_static(const Body& body) { return body.properties.motion == Motion::kStatic; }

}  // namespace

Body& loose_end(const Joint& joint) {
  return *(is_static(*joint.b.body) && !is_static(*joint.a.body) ? joint.a : joint.b).body;
}

Simulation::Simulation(const WorldDef& world)
    : definition(world),
      step_seconds(1 / static_cast<float>(world.tick_rate)),
      ground(BodyId{}, {.shape = Shape::sphere(1), .properties = {.motion = Motion::kStatic}}) {}

void Simulation::step() {
  drive_kinematics();
  for (Body* body : awake_) set_gravity(*body);
  apply_forces();
  movers.drive();
  for (Body* body : awake_) {
    foresee_move(*body, step_seconds);
    space.fit(*body);
  }
  space.find_pairs();
  find_contacts();

  weigh_hubs(awake_, active_pairs_, active_joints_, step_seconds);
  islands_.build(awake_, active_pairs_, active_joints_);
  for (const Group& group : islands_.groups()) solver_.solve(group);
  for (Body* body : islands_.loose()) fly(*body, step_seconds);
  backstop_.hold_back(awake_);

  for (Pair* pair : active_pairs_) report_contact(*pair, events);
  triggers_.report(awake_, events);
  move_bodies();
  finish_paths();
  islands_.put_to_sleep(awake_);

  for (Joint* joint : active_joints_) {
    if (joint->broken) break_off(*joint);
  }
  for (Body* stray : strays_) {
    const BodyId id = stray->id;
    remove(*stray);
    events.push_back({.kind = Event::Kind::kLeftWorld, .a = id});
  }
}

void Simulation::drive_kinematics() {
  for (auto entry = drivers.begin(); entry != drivers.end();) {
    Body& body = bodies.at(entry->first);
    PathDriver& driver = entry->second;
    const bool was_finished = driver.is_finished();
    const Pose from = driver.pose();
    const Pose to = driver.advance(1.0 / definition.tick_rate);
    const Twist move{to_bullet(to.position - from.position),
                     turn_between(to_bullet(from.rotation), to_bullet(to.rotation))};
    body.set_velocity(from == to ? Twist{} : move * (1 / step_seconds));
    if (from != to) wake(body);
    entry = was_finished ? drivers.erase(entry) : std::next(entry);
  }
}

/// Rounding would otherwise add up along a path.
void Simulation::finish_paths() {
  for (const auto& [id, driver] : drivers) {
    Body& body = bodies.at(id);
    if (body.is_awake())
      body.place(to_bullet(driver.pose().position), to_bullet(driver.pose().rotation));
  }
}

void Simulation::set_gravity(Body& body) const {
  if (!body.is_dynamic()) return;
  const Vec3 free(glm::not_(body.properties.lock_position));
  body.acceleration = {to_bullet(definition.gravity * body.properties.gravity_scale * free)};
}

void Simulation::apply_forces() {
  std::erase_if(forces, [&](Force& force) {
    const auto found = bodies.find(force.body);
    if (found == bodies.end()) return true;
    Body& body = found->second;
    wake(body);
    apply_force(body, force.wrench,
                force.point ? body.frame().getBasis() * *force.point - body.centre_offset : zero());
    return --force.steps_left == 0;
  });
}

void Simulation::apply_force(Body& body, const Twist& force, const Vector& lever) {
  if (body.walks()) return apply_impulse(body, force * step_seconds, lever);
  if (!body.is_awake()) wake(body);
  body.acceleration += body.response(force, lever);
}

void Simulation::apply_impulse(Body& body, const Twist& impulse, const Vector& lever) {
  if (body.walks()) {
    const MoverState state = movers.state(body);
    return movers.set_velocity(
        body, state.velocity + state.carry + to_glm(impulse.linear) / body.properties.mass);
  }
  Twist velocity = body.velocity;
  body.set_velocity(velocity += body.response(impulse, lever));
  wake(body);
}

void Simulation::find_contacts() {
  active_pairs_.clear();
  active_joints_.clear();
  constexpr int kBodiesInCache = 192;
  // The list grows as sleepers are touched.
  for (int done = 0; done < awake_.size();) {
    const int end = std::min(done + kBodiesInCache, awake_.size());
    near_pairs_.clear();
    far_pairs_.clear();
    for (; done < end; ++done) find_neighbours(awake_[done]);
    for (Pair* pair : far_pairs_.items()) {
      if (pair->is_trigger) continue;
      pair->part();
      if (pair->touching) report_contact(*pair, events);
    }
    narrow_phase_.update(near_pairs_.items());
    for (Pair* pair : near_pairs_.items()) {
      if (pair->is_trigger) continue;
      if (pair->manifolds.empty() || !pair->needs_solving()) {
        if (pair->touching || !pair->manifolds.empty()) report_contact(*pair, events);
        continue;
      }
      active_pairs_.push_back(pair);
      rouse(*pair->a);
      rouse(*pair->b);
    }
  }
}

void Simulation::find_neighbours(Body& body) {
  const auto came_earlier = [&](const Body& other) {
    // A sleeper's place counts as the last.
    return static_cast<unsigned>(other.awake_place) < static_cast<unsigned>(body.awake_place);
  };
  for (const auto& [other, pair] : body.links) {
    const bool is_near = body.reach.overlaps(other->reach);
    const bool is_ours = !came_earlier(*other);
    near_pairs_.add_if(is_ours & is_near, pair);
    far_pairs_.add_if(is_ours & !is_near, pair);
  }
  for (Joint* joint : body.joints) {
    Body& other = joint->other(body);
    if (came_earlier(other) || (!body.is_dynamic() && !other.is_dynamic())) continue;
    active_joints_.push_back(joint);
    rouse(other);
  }
}

/// Wakes a body in the middle of a step.
void Simulation::rouse(Body& body) {
  if (body.is_awake() || !body.is_dynamic()) return;
  wake(body);
  foresee_move(body, step_seconds);
}

void Simulation::move_bodies() {
  const Bounds world{to_bullet(definition.bounds_min), to_bullet(definition.bounds_max)};
  strays_.clear();
  for (Body* body : awake_) {
    body->finish_move();
    journal.note(*body);
    const bool is_finite = std::isfinite(body->rotation.w() + body->velocity.linear.length2() +
                                         body->velocity.angular.length2());
    const bool is_inside = world.contains({body->origin(), body->origin()});
    if (is_static(*body) || (is_finite && is_inside)) {
      space.extend(*body, body->bounds);
    } else {
      strays_.push_back(body);
    }
  }
}

void Simulation::wake(Body& body) {
  if (&body == &ground) return;
  if (!body.is_awake()) set_gravity(body);
  body.rest_seconds = body.dwelling_seconds = 0;
  awake_.add(body);
  journal.note(body);
}

void Simulation::wake_around(Body& body) {
  for (const auto& [other, pair] : body.links) {
    if (other->is_dynamic() && !pair->manifolds.empty()) wake(*other);
  }
  for (const Joint* joint : body.joints) {
    if (!is_static(joint->other(body))) wake(joint->other(body));
  }
}

void Simulation::remove(Body& body) {
  wake_around(body);
  while (!body.joints.empty()) break_off(*body.joints.back());
  movers.set(body, {});
  space.remove(body);
  awake_.remove(body);
  journal.forget(body);
  const BodyId id = body.id;
  drivers.erase(id);
  bodies.erase(id);
}

void Simulation::break_off(Joint& joint) {
  events.push_back({.kind = Event::Kind::kJointBroken, .joint = joint.id});
  remove(joint);
}

void Simulation::remove(Joint& joint) {
  for (Body* body : {joint.a.body, joint.b.body}) {
    std::erase(body->joints, &joint);
    if (!is_static(*body)) wake(*body);
  }
  space.review(loose_end(joint));  // The two may collide again.
  const JointId id = joint.id;
  joints.erase(id);
}

}  // namespace tickwire::physics
