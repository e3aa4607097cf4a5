#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include <BulletCollision/CollisionShapes/btCollisionShape.h>

#include "physics/world/body.hpp"

namespace tickwire::physics::bullet {

/// A shape as Bullet's dynamics need it: with collision margins, and seen from its inertial frame.
class InertialShape {
 public:
  explicit InertialShape(const RigidBody& body);

  /// It lies in the body's frame, at the centre of mass and along the principal axes.
  [[nodiscard]] const Frame& inertial_frame() const { return inertial_frame_; }
  [[nodiscard]] btCollisionShape* root() const { return root_; }

 private:
  btCollisionShape* own(std::unique_ptr<btCollisionShape> shape);

  Shape source_;  // It keeps alive the triangles, which are not copied.
  Frame inertial_frame_;
  std::vector<std::unique_ptr<btCollisionShape>> owned_;
  btCollisionShape* root_;
};

/// Lets like bodies share a shape. It must outlive the shapes that it gives out.
class InertialShapes {
 public:
  std::shared_ptr<const InertialShape> of(const RigidBody& body);

 private:
  using Key = std::tuple<const Collider*, bool, float, float, float>;

  std::map<Key, std::weak_ptr<const InertialShape>> in_use_;
};

}  // namespace tickwire::physics::bullet
