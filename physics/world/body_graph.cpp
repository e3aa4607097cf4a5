#include "physics/world/body_graph.hpp"

namespace tickwire::physics {

BodyGraph::BodyGraph(const WorldDef& world)
    : gravity_(world.gravity),
      step_seconds_(1 / static_cast<float>(world.tick_rate)),
      ground_(BodyId{}, {.shape = Shape::sphere(1), .properties = {.motion = Motion::kStatic}}) {}

Body& BodyGraph::add(const RigidBody& state) {
  const auto [entry, is_new] = bodies_.try_emplace(state.id, state);
  check(is_new, "no two bodies have one id");
  Body& body = entry->second;
  // The ground has index 0.
  if (free_indices_.empty()) free_indices_.push_back(static_cast<int>(bodies_.size()));
  body.index = free_indices_.back();
  free_indices_.pop_back();
  change(body, [] {});
  return body;
}

void BodyGraph::remove(Body& body) {
  check(body.edges.empty() && body.joints.empty(), "nothing leads to a body that goes");
  awake_.remove(body);
  moving_.remove(body);
  fluids_.remove(body);
  journal_.forget(body);
  free_indices_.push_back(body.index);
  const BodyId id = body.id;
  bodies_.erase(id);
}

Body* BodyGraph::find(BodyId id) {
  const auto found = bodies_.find(id);
  return found == bodies_.end() ? nullptr : &found->second;
}

Joint& BodyGraph::add(const Joint& made) {
  Joint& joint = joints_.try_emplace(joints_.end(), made.id, made)->second;
  for (Body* body : {joint.a.body, joint.b.body}) {
    if (body == &ground_) continue;
    body->joints.insert(std::ranges::upper_bound(body->joints, joint.id, {}, &Joint::id), &joint);
  }
  return joint;
}

void BodyGraph::remove(Joint& joint) {
  for (Body* body : {joint.a.body, joint.b.body}) std::erase(body->joints, &joint);
  const JointId id = joint.id;
  joints_.erase(id);
}

void BodyGraph::wake(Body& body) {
  if (&body == &ground_) return;
  if (!body.is_awake()) reset_acceleration(body);
  body.is_disturbed = true;
  awake_.add(body);
  journal_.note(body);
}

void BodyGraph::sort_awake() {
  awake_.sort([](const Body* body) { return std::pair(!body->is_dynamic(), body->id); });
}

void BodyGraph::reset_acceleration(Body& body) const {
  if (!body.is_dynamic()) return;
  const Vec3 free(glm::not_(body.properties.lock_position));
  body.acceleration = {to_bullet(gravity_ * body.properties.gravity_scale * free)};
}

void BodyGraph::apply_force(Body& body, const Twist& force, const Vector& lever) {
  if (!body.is_awake()) wake(body);
  body.acceleration += body.response(force, lever);
}

void BodyGraph::apply_impulse(Body& body, const Twist& impulse, const Vector& lever) {
  Twist velocity = body.velocity;
  body.set_velocity(velocity += body.response(impulse, lever));
  wake(body);
}

void BodyGraph::validate() const {
  awake_.validate();
  moving_.validate();
  fluids_.validate();
  std::vector<bool> is_taken(1 + bodies_.size() + free_indices_.size());
  for (const int index : free_indices_) is_taken.at(index) = true;
  for (const auto& [id, body] : bodies_) {
    check(body.id == id && body.index > 0 && !is_taken.at(body.index),
          "each body has its own index");
    is_taken[body.index] = true;
    check(moving_.contains(body) != body.is_static(), "all but static bodies count as moving");
    check(!body.is_awake() || &awake_[body.awake_place] == &body, "an awake body is listed");
    check(body.is_awake() || body.velocity.is_zero(), "a sleeping body is still");
    check(std::abs(body.rotation.length2() - 1) < 1e-3F, "a rotation has unit length");
    check(std::ranges::is_sorted(body.joints, {}, &Joint::id), "a body's joints are sorted");
    for (const Joint* joint : body.joints) {
      check(joint->a.body == &body || joint->b.body == &body, "a body's joints end on it");
    }
  }
  for (const auto& [id, joint] : joints_) {
    for (const Body* end : {joint.a.body, joint.b.body}) {
      check(end == &ground_ || std::ranges::binary_search(end->joints, id, {}, &Joint::id),
            "both ends of a joint list it");
    }
  }
}

}  // namespace tickwire::physics
