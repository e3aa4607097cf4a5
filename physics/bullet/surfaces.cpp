#include "physics/bullet/surfaces.hpp"

#include <mutex>

#include <BulletCollision/CollisionDispatch/btManifoldResult.h>

#include "physics/bullet/mirror.hpp"

namespace tickwire::physics::bullet {
namespace {

/// Bullet wraps a triangle in its mesh, and a child in its compound, whose children are the parts.
Material material_at(const btCollisionObjectWrapper* shape) {
  while (shape->m_parent != nullptr && shape->m_parent->m_parent != nullptr) {
    shape = shape->m_parent;
  }
  const Body& body = body_of(shape->getCollisionObject());
  const bool is_child = shape->m_parent != nullptr && body.collider().parts().size() > 1;
  return body.material(is_child ? shape->m_index : 0);
}

bool combine_materials(btManifoldPoint& point, const btCollisionObjectWrapper* first, int /*mesh*/,
                       int /*triangle*/, const btCollisionObjectWrapper* second, int /*mesh*/,
                       int /*triangle*/) {
  constexpr float kMostFriction = 10;  // This is Bullet's own limit.
  const Material a = material_at(first);
  const Material b = material_at(second);
  point.m_combinedFriction = std::min(a.friction * b.friction, kMostFriction);
  point.m_combinedRestitution = a.restitution * b.restitution;
  return true;
}

}  // namespace

void use_part_materials() {
  static std::once_flag once;
  std::call_once(once, [] { gContactAddedCallback = combine_materials; });
}

void aim_friction(const Body& first, const Body& second, float seconds, btManifoldPoint& point) {
  point.m_contactPointFlags &= ~BT_CONTACT_FLAG_LATERAL_FRICTION_INITIALIZED;
  if (!first.is_belt && !second.is_belt) return;
  const Vector& normal = point.m_normalWorldOnB;
  const auto velocity_of = [&](const Body& body) {
    return body.velocity.at(point.m_positionWorldOnB - body.centre()) +
           body.acceleration.linear * seconds;
  };
  // Bullet rubs along one direction only, which is that of the slip.
  const Vector wanted = second.belt_velocity(normal) - first.belt_velocity(normal);
  const Vector slip = velocity_of(first) - velocity_of(second) - wanted;
  point.m_lateralFrictionDir1 =
      direction_or(normal.cross(slip).cross(normal), perpendicular_to(normal));
  point.m_contactMotion1 = point.m_lateralFrictionDir1.dot(wanted);
  point.m_contactPointFlags |= BT_CONTACT_FLAG_LATERAL_FRICTION_INITIALIZED;
}

}  // namespace tickwire::physics::bullet
