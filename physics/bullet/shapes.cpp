#include "physics/bullet/shapes.hpp"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <LinearMath/btConvexHullComputer.h>

namespace tickwire::physics::bullet {
namespace {

/// Bullet keeps the margin of a box inside it, but adds that of a hull outside. So the hull is
/// shrunk first, as Blender does, or it would hover above where clients and queries see it.
std::unique_ptr<btCollisionShape> make_hull(const Convex& convex, const Frame& frame) {
  const float margin = std::min(CONVEX_DISTANCE_MARGIN, 0.1F * convex.inner_radius);
  const std::vector<Vector>& vertices = convex.polytope->vertices;
  btConvexHullComputer core;
  const float shrunk = core.compute(vertices[0].m_floats, sizeof(Vector),
                                    static_cast<int>(vertices.size()), margin, 0);
  auto hull = std::make_unique<btConvexHullShape>();
  if (shrunk > 0) {
    for (int i = 0; i < core.vertices.size(); ++i) hull->addPoint(frame * core.vertices[i], false);
  } else {
    for (const Vector& vertex : vertices) hull->addPoint(frame * vertex, false);
  }
  hull->setMargin(std::max(shrunk, 0.F));
  hull->recalcLocalAabb();
  return hull;
}

std::unique_ptr<btCollisionShape> make_primitive(const Convex& convex) {
  if (convex.is(Convex::Kind::kBox)) return std::make_unique<btBoxShape>(convex.half);
  if (convex.is(Convex::Kind::kCylinder)) return std::make_unique<btCylinderShape>(convex.half);
  if (convex.is(Convex::Kind::kSphere)) return std::make_unique<btSphereShape>(convex.rounding);
  return std::make_unique<btCapsuleShape>(convex.rounding, 2 * convex.half.y());
}

}  // namespace

InertialShape::InertialShape(const RigidBody& body)
    : source_(body.shape),
      inertial_frame_(body.is_dynamic() ? body.collider().principal_axes : Matrix::getIdentity(),
                      body.local_centre()) {
  auto compound = std::make_unique<btCompoundShape>();
  for (const Collider::Part& part : body.collider().parts()) {
    const Convex& convex = part.piece.convex;
    const Frame frame = inertial_frame_.inverseTimes(part.piece.frame);
    if (part.surface != nullptr) {
      compound->addChildShape(frame, &part.surface->shape());
    } else if (convex.is(Convex::Kind::kHull)) {
      compound->addChildShape(Frame::getIdentity(), own(make_hull(convex, frame)));
    } else {
      compound->addChildShape(frame, own(make_primitive(convex)));
    }
  }
  // Bullet sweeps no compound, so a lone part goes without one where it can.
  const bool is_plain =
      compound->getNumChildShapes() == 1 && compound->getChildTransform(0) == Frame::getIdentity();
  root_ = is_plain ? compound->getChildShape(0) : own(std::move(compound));
}

btCollisionShape* InertialShape::own(std::unique_ptr<btCollisionShape> shape) {
  return owned_.emplace_back(std::move(shape)).get();
}

std::shared_ptr<const InertialShape> InertialShapes::of(const RigidBody& body) {
  const Vector centre = body.local_centre();
  const Key key{&body.collider(), body.is_dynamic(), centre.x(), centre.y(), centre.z()};
  if (const auto found = in_use_.find(key); found != in_use_.end()) return found->second.lock();
  std::shared_ptr<const InertialShape> shape(new InertialShape(body), [this, key](auto* unused) {
    in_use_.erase(key);
    delete unused;
  });
  in_use_.emplace(key, shape);
  return shape;
}

}  // namespace tickwire::physics::bullet
