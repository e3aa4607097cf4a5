#include "physics/api/world.hpp"
#include "physics/world/simulation.hpp"

namespace tickwire::physics {
namespace {

Pose pose_of(const Joint::Mount& mount) { return {to_glm(mount.anchor), to_glm(mount.rotation)}; }

void move(Joint::Mount& mount, const Pose& pose) {
  mount.anchor = to_bullet(pose.position);
  mount.rotation = to_bullet(pose.rotation);
}

}  // namespace

Progress World::take_progress() {
  Progress progress{.movers = simulation_->movers.progress()};
  progress.bodies.reserve(simulation_->journal.unsaved_count());
  simulation_->journal.take_unsaved([&](const Body& body) {
    progress.bodies.push_back(body.state());
    for (const Joint* joint : body.joints) {
      progress.joints.push_back({joint->id, pose_of(joint->a), pose_of(joint->b),
                                 joint->first_position, joint->position});
    }
  });
  for (const auto& [id, driver] : simulation_->drivers) {
    progress.paths.emplace_back(driver.progress()).body = id;
  }
  for (const Simulation::Force& force : simulation_->forces) {
    Push push{to_glm(force.wrench.linear), to_glm(force.wrench.angular)};
    if (force.point) push.point = to_glm(*force.point);
    progress.forces.push_back(
        {force.body, push,
         static_cast<double>(force.steps_left) / simulation_->definition.tick_rate});
  }
  return progress;
}

void World::skip_to(BodyId next) {
  simulation_->bodies_made = static_cast<std::uint32_t>(next) - 1;
}

void World::skip_to(JointId next) {
  simulation_->joints_made = static_cast<std::uint32_t>(next) - 1;
}

void World::resume(const JointProgress& progress) {
  Joint& joint = simulation_->joints.at(progress.id);
  move(joint.a, progress.first);
  move(joint.b, progress.second);
  joint.first_position = progress.first_position;
  joint.position = progress.position;
}

void World::resume(const PathProgress& progress, const Path& path) {
  follow(progress.body, path);
  simulation_->drivers.at(progress.body).resume(progress);
}

void World::resume(const MoverProgress& progress) { simulation_->movers.resume(progress); }

void World::resume(const ForceProgress& progress) {
  const Push& push = progress.push;
  const std::int64_t steps = std::llround(progress.seconds * simulation_->definition.tick_rate);
  simulation_->forces.push_back({progress.body,
                                 {to_bullet(push.linear), to_bullet(push.angular)},
                                 push.point ? std::optional(to_bullet(*push.point)) : std::nullopt,
                                 std::max<std::int64_t>(steps, 1)});
}

}  // namespace tickwire::physics
