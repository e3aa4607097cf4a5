#include "physics/world/body.hpp"

namespace tickwire::physics {
namespace {

/// Far above any use, and low enough that no product of speeds overflows.
constexpr float kTopSpeed = 1e5F;

Vector freedom(glm::bvec3 locks) { return to_bullet(Vec3(glm::not_(locks))); }

Vector capped(const Vector& velocity) {
  return lesser(greater(velocity, splat(-kTopSpeed)), splat(kTopSpeed));
}

}  // namespace

Body::Body(BodyId body_id, const BodyDef& definition)
    : RigidBody{
          .id = body_id,
          .shape = definition.shape,
          .transform = to_bullet(Pose{definition.position, definition.rotation}),
          .rotation = to_bullet(definition.rotation),
          .velocity = {to_bullet(definition.velocity), to_bullet(definition.angular_velocity)}} {
  configure(definition.shape, definition.properties);
}

void Body::configure(const Shape& new_shape, const Properties& new_properties) {
  shape = new_shape;
  properties = new_properties;
  inverse_mass = is_dynamic() ? 1 / properties.mass : 0;
  arm = collider().core_reach_from(local_centre());
  is_bouncy = properties.restitution > 0 || collider().has_bouncy_part;
  is_belt = properties.surface_velocity != Vec3(0);
  acceleration = {};
  set_velocity(velocity);
  place(origin(), rotation, remainder);
}

void Body::place(const Vector& position, const Rotation& new_rotation,
                 const Vector& new_remainder) {
  motion_bound += (origin_from(position) - new_remainder).length() +
                  2 * (new_rotation - rotation).length() * collider().core_radius;
  rotation = new_rotation;
  remainder = new_remainder;
  transform = Frame(rotation, position);
  centre_offset = frame().getBasis() * local_centre();
  bounds = collider().bounds(frame()).grown(skirt);
  clear_move();
}

void Body::clear_move() {
  reach = bounds;
  end_rotation = rotation;
  move = {};
  swing = fall = travel = 0;
  legs.clear();
}

void Body::finish_move() {
  const Vector turned = centre_offset.isZero() ? zero() : Matrix(end_rotation) * local_centre();
  const Vector shift = move.linear + centre_offset - turned + remainder;
  const Vector position = origin() + shift;
  place(position, end_rotation, shift - (position - origin()));
  acceleration = {};
}

void RigidBody::set_velocity(const Twist& wanted) {
  velocity = is_static() ? Twist{} : Twist{capped(wanted.linear), capped(wanted.angular)};
  if (is_dynamic()) {
    velocity.linear *= freedom(properties.lock_position);
    velocity.angular *= freedom(properties.lock_rotation);
  }
}

Mobility RigidBody::mobility() const {
  if (!is_dynamic()) return {};
  const Vector linear = freedom(properties.lock_position) * inverse_mass;
  const Vector& principal = collider().principal_inertia;
  const Vector free = freedom(properties.lock_rotation);
  if (collider().turns_evenly) return {linear, diagonal(free * (inverse_mass / principal.x()))};

  const Matrix axes = frame().getBasis() * collider().principal_axes;
  if (!glm::any(properties.lock_rotation)) {
    return {linear, axes.scaled(splat(inverse_mass) / principal).timesTranspose(axes)};
  }
  // The inverse of the inertia about the free axes alone, which is not a part of the whole inverse.
  const Matrix keep = diagonal(free);
  const Matrix inertia = keep * axes.scaled(principal).timesTranspose(axes) * keep;
  return {linear, keep * (inertia + diagonal(splat(1) - free)).inverse() * inverse_mass};
}

Twist RigidBody::response(const Twist& wrench, const Vector& lever) const {
  return mobility().apply({wrench.linear, wrench.angular + lever.cross(wrench.linear)});
}

BodyState Body::state() const {
  return {.id = id,
          .position = to_glm(origin()),
          .rotation = to_glm(rotation),
          .velocity = to_glm(velocity.linear),
          .angular_velocity = to_glm(velocity.angular),
          .teleports = teleports,
          .asleep = is_static() || !is_awake()};
}

}  // namespace tickwire::physics
