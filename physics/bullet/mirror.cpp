#include "physics/bullet/mirror.hpp"

#include "physics/collision/trajectory.hpp"

namespace tickwire::physics::bullet {
namespace {

Vector factor_for(glm::bvec3 locks) { return to_bullet(Vec3(glm::not_(locks))); }

}  // namespace

Mirror::Mirror(Body& body, std::shared_ptr<const InertialShape> shape)
    : btRigidBody(0, nullptr, shape->root()), body_(body), shape_(std::move(shape)) {
  copy_properties();
  copy_state(0);
}

Mirror::Role Mirror::role() const {
  const Properties& its = body_.properties;
  return {its.motion, body_.walks(), its.trigger, its.layer, its.mask};
}

bool Mirror::still_suits(const InertialShape& shape) const {
  return &shape == shape_.get() && role() == first_role_;
}

/// Friction, restitution and damping go in as they are, and so mean what they mean in Bullet.
void Mirror::copy_properties() {
  const Properties& its = body_.properties;
  const Collider& collider = body_.collider();
  setFriction(its.friction);
  setRestitution(its.restitution);
  setDamping(its.linear_damping, its.angular_damping);
  const int asks = collider.has_materials ? CF_CUSTOM_MATERIAL_CALLBACK : 0;
  setCollisionFlags(asks);
  if (!body_.is_dynamic()) {
    setCollisionFlags(asks | (body_.is_static() ? CF_STATIC_OBJECT : CF_KINEMATIC_OBJECT));
    return;
  }

  setMassProps(its.mass,
               glm::all(its.lock_rotation) ? zero() : collider.principal_inertia * its.mass);
  setLinearFactor(factor_for(its.lock_position));
  setAngularFactor(factor_for(its.lock_rotation));
  // The gyroscopic term knows nothing of locks.
  setFlags(glm::any(its.lock_rotation) ? 0 : BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY);
  // The swept ball lies well inside the shape, so that sliding along the ground is not a hit. A
  // character's mover does its own sweeps.
  setCcdMotionThreshold(body_.walks() ? 0 : collider.inner_radius / 2);
  setCcdSweptSphereRadius(0.8F * collider.inner_radius);
}

void Mirror::copy_state(float seconds) {
  setLinearVelocity(body_.velocity.linear);
  setAngularVelocity(body_.velocity.angular + body_.acceleration.angular * seconds);
  setGravity(body_.acceleration.linear);
  setCenterOfMassTransform(centre_frame());
  setInterpolationWorldTransform(getWorldTransform());
}

void Mirror::return_motion() const {
  const Frame start = centre_frame();
  const Frame& end = getWorldTransform();
  body_.set_velocity({getLinearVelocity(), getAngularVelocity()});
  body_.move = {
      end.getOrigin() - start.getOrigin(),
      turn_between(start.getRotation(), end.getRotation()) * getAngularFactor(),
  };
  body_.end_rotation = body_.move.angular.isZero()
                           ? body_.rotation
                           : (rotation_by(body_.move.angular) * body_.rotation).normalized();
  measure_travel(body_);
}

}  // namespace tickwire::physics::bullet
