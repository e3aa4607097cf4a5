#include "physics/api/parts.hpp"

namespace tickwire::physics {
namespace {

Pose pose_of(const Joint::Mount& mount) { return {to_glm(mount.anchor), to_glm(mount.rotation)}; }

void move(Joint::Mount& mount, const Pose& pose) {
  mount.anchor = to_bullet(pose.position);
  mount.rotation = to_bullet(pose.rotation);
}

}  // namespace

Progress World::take_progress() {
  Progress progress{.movers = parts_->movers.progress()};
  for (const Body* body : parts_->graph.journal().take_unstored()) {
    progress.bodies.push_back(body->state());
    for (const Joint* joint : body->joints) {
      progress.joints.push_back({joint->id, pose_of(joint->a), pose_of(joint->b),
                                 joint->first_position, joint->position});
    }
  }
  for (const auto& [id, driver] : parts_->orders.paths) {
    progress.paths.emplace_back(driver.progress()).body = id;
  }
  for (const auto& [id, forces] : parts_->orders.forces) {
    for (const TimedForce& force : forces) {
      Push push{to_glm(force.wrench.linear), to_glm(force.wrench.angular)};
      if (force.point) push.point = to_glm(*force.point);
      progress.forces.push_back(
          {id, push, static_cast<double>(force.steps_left) / parts_->definition.tick_rate});
    }
  }
  return progress;
}

void World::skip_to(BodyId next) {
  parts_->orders.bodies_made = static_cast<std::uint32_t>(next) - 1;
}

void World::skip_to(JointId next) {
  parts_->orders.joints_made = static_cast<std::uint32_t>(next) - 1;
}

void World::resume(const JointProgress& progress) {
  Joint& joint = parts_->graph.joint(progress.id);
  move(joint.a, progress.first);
  move(joint.b, progress.second);
  joint.first_position = progress.first_position;
  joint.position = progress.position;
  parts_->solver->review(joint);
}

void World::resume(const PathProgress& progress, const Path& path) {
  if (progress.finished) return set_velocity(progress.body, Vec3(0), Vec3(0));
  follow(progress.body, path);
  parts_->orders.paths.at(progress.body).resume(progress);
}

void World::resume(const MoverProgress& progress) {
  Body& body = parts_->graph.body(progress.body);
  parts_->disturb(body, [&] { parts_->movers.resume(body, progress); });
}

void World::resume(const ForceProgress& progress) {
  const Push& push = progress.push;
  const std::int64_t steps = std::llround(progress.seconds * parts_->definition.tick_rate);
  parts_->orders.forces[progress.body].push_back(
      {{to_bullet(push.linear), to_bullet(push.angular)},
       push.point ? std::optional(to_bullet(*push.point)) : std::nullopt,
       std::max<std::int64_t>(steps, 1)});
}

}  // namespace tickwire::physics
