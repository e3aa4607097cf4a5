#include "physics/api/world.hpp"

#include <utility>

#include "physics/collision/queries.hpp"
#include "physics/world/simulation.hpp"

namespace tickwire::physics {
namespace {

Twist wrench_of(const Push& push) { return {to_bullet(push.linear), to_bullet(push.angular)}; }
Pose pose_of(const Body& body) { return {to_glm(body.origin()), to_glm(body.rotation)}; }

/// Makes a change after which a body's contacts may no longer hold.
template <typename Change>
void disturb(Simulation& simulation, Body& body, const Change& change) {
  simulation.wake_around(body);
  change();
  simulation.wake(body);
  simulation.space.review(body);
}

}  // namespace

World::World(const WorldDef& definition) : simulation_(std::make_unique<Simulation>(definition)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

BodyId World::spawn(const BodyDef& definition) {
  const BodyId id{++simulation_->bodies_made};
  Body& body = simulation_->bodies.try_emplace(id, id, definition).first->second;
  simulation_->space.add(body);
  simulation_->wake(body);
  return id;
}

void World::remove(BodyId id) { simulation_->remove(simulation_->bodies.at(id)); }

void World::set_properties(BodyId id, const Properties& properties) {
  Body& body = simulation_->bodies.at(id);
  if (properties.motion != Motion::kKinematic) simulation_->drivers.erase(id);
  disturb(*simulation_, body, [&] { body.configure(body.shape, properties); });
}

void World::set_shape(BodyId id, const Shape& shape) {
  Body& body = simulation_->bodies.at(id);
  disturb(*simulation_, body, [&] { body.configure(shape, body.properties); });
}

void World::teleport(BodyId id, const Pose& pose) {
  Body& body = simulation_->bodies.at(id);
  disturb(*simulation_, body, [&] {
    body.place(to_bullet(pose.position), to_bullet(pose.rotation));
    ++body.teleports;
    body.stands_on = {};
    for (const Link& link : body.links) link.pair->part();
  });
  const auto driver = simulation_->drivers.find(id);
  if (driver != simulation_->drivers.end()) driver->second.restart_from(pose);
}

void World::set_velocity(BodyId id, Vec3 velocity, Vec3 angular_velocity) {
  Body& body = simulation_->bodies.at(id);
  if (body.walks()) return simulation_->movers.set_velocity(body, velocity);
  simulation_->drivers.erase(id);
  body.set_velocity({to_bullet(velocity), to_bullet(angular_velocity)});
  simulation_->wake(body);
}

void World::apply_impulse(BodyId id, const Push& impulse) {
  Body& body = simulation_->bodies.at(id);
  simulation_->apply_impulse(body, wrench_of(impulse),
                             impulse.point ? to_bullet(*impulse.point) - body.centre() : zero());
}

void World::apply_force(BodyId id, const Push& force, float seconds) {
  const Body& body = simulation_->bodies.at(id);
  std::optional<Vector> point;
  if (force.point) point = body.frame().invXform(to_bullet(*force.point));
  const std::int64_t steps = std::llround(seconds / simulation_->step_seconds);
  simulation_->forces.push_back({id, wrench_of(force), point, std::max<std::int64_t>(steps, 1)});
}

void World::follow(BodyId id, const Path& path) {
  const Body& body = simulation_->bodies.at(id);
  if (path.waypoints.empty() || body.walks()) return set_velocity(id, Vec3(0), Vec3(0));
  simulation_->drivers.insert_or_assign(id, PathDriver(path, pose_of(body)));
}

void World::move_to(BodyId id, const Pose& pose, float seconds) {
  follow(id,
         {.waypoints = {{.position = pose.position, .rotation = pose.rotation, .seconds = seconds}},
          .repeat = Path::Repeat::kOnce});
}

void World::set_mover(BodyId id, const MoverSettings& settings) {
  Body& body = simulation_->bodies.at(id);
  disturb(*simulation_, body, [&] { simulation_->movers.set(body, settings); });
  if (body.is_character) simulation_->drivers.erase(id);
}

void World::steer(BodyId id, const Intent& intent) { simulation_->movers.steer(id, intent); }

MoverState World::mover_state(BodyId id) const {
  return simulation_->movers.state(simulation_->bodies.at(id));
}

Foresight World::foresight(BodyId id) const {
  return simulation_->movers.foresight(simulation_->bodies.at(id));
}

JointId World::add_joint(const JointDef& definition) {
  Body& named_first = simulation_->bodies.at(definition.a);
  Body& a = definition.b ? named_first : simulation_->ground;
  Body& b = definition.b ? simulation_->bodies.at(*definition.b) : named_first;
  const JointId id{++simulation_->joints_made};
  Joint& joint = simulation_->joints.try_emplace(id, id, definition, a, b).first->second;
  disturb(*simulation_, loose_end(joint), [&] {
    if (definition.b) a.joints.push_back(&joint);
    b.joints.push_back(&joint);
  });
  return id;
}

void World::set_joint(JointId id, const JointSettings& settings) {
  Joint& joint = simulation_->joints.at(id);
  disturb(*simulation_, loose_end(joint), [&] {
    joint.settings = settings;
    joint.drive_forces = {};
  });
}

void World::remove_joint(JointId id) { simulation_->remove(simulation_->joints.at(id)); }

void World::step() { simulation_->step(); }

StepReport World::take_report() {
  return {simulation_->journal.take_states(), std::exchange(simulation_->events, {})};
}

bool World::contains(BodyId id) const { return simulation_->bodies.contains(id); }
const Shape& World::shape(BodyId id) const { return simulation_->bodies.at(id).shape; }
BodyState World::state(BodyId id) const { return simulation_->bodies.at(id).state(); }
JointState World::state(JointId id) const { return simulation_->joints.at(id).state(); }
std::uint64_t World::hash() const { return simulation_->journal.hash(); }

std::optional<Hit> World::ray(Vec3 from, Vec3 to, const QueryFilter& filter,
                              std::span<const Placement> elsewhere) const {
  std::vector<Displaced> displaced;
  displaced.reserve(elsewhere.size());
  for (const Placement& placement : elsewhere) {
    const auto found = simulation_->bodies.find(placement.id);
    if (found == simulation_->bodies.end()) continue;
    const Body& body = found->second;
    if (body.teleports == placement.teleports)
      displaced.push_back({body.id, &body, placement.pose});
  }
  return cast_ray(simulation_->space, to_bullet(from), to_bullet(to - from), filter, displaced);
}

std::optional<Hit> World::ray_through(Vec3 from, Vec3 to, const QueryFilter& filter,
                                      const std::function<bool(BodyId)>& is_clear) const {
  return cast_ray(simulation_->space, to_bullet(from), to_bullet(to - from), filter,
                  [&](const Body& body) { return !is_clear(body.id); });
}

std::optional<Hit> World::sweep(const Shape& shape, const Pose& from, Vec3 to,
                                const QueryFilter& filter) const {
  return cast_shape(simulation_->space, shape.collider(), to_bullet(from),
                    to_bullet(to - from.position), filter);
}

std::vector<BodyId> World::overlap(const Shape& shape, const Pose& pose,
                                   const QueryFilter& filter) const {
  return find_overlaps(simulation_->space, shape.collider(), to_bullet(pose), filter);
}

std::vector<Penetration> World::penetrations(float depth) const {
  std::vector<Penetration> found;
  for (const auto& [id, body] : simulation_->bodies) {
    find_penetrations(simulation_->space, body, depth, found);
  }
  std::ranges::sort(found, {}, [](const Penetration& each) { return std::pair(each.a, each.b); });
  return found;
}

}  // namespace tickwire::physics
