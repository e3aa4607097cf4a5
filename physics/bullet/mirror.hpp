#pragma once

#include <BulletDynamics/Dynamics/btRigidBody.h>

#include "physics/bullet/shapes.hpp"

namespace tickwire::physics::bullet {

/// Bullet's copy of a body. The body holds the truth: its state is copied in before each step that
/// it takes part in, and its move is copied out after.
class Mirror final : public btRigidBody {
 public:
  Mirror(Body& body, std::shared_ptr<const InertialShape> shape);

  /// Returns false after a change that Bullet's contacts with the body would not survive.
  [[nodiscard]] bool still_suits(const InertialShape& shape) const;
  void copy_properties();
  void copy_state(float seconds);
  /// Gives a dynamic body the velocity and the move that Bullet has found.
  void return_motion() const;

  [[nodiscard]] Body& body() const { return body_; }
  [[nodiscard]] const Frame& inertial_frame() const { return shape_->inertial_frame(); }

 private:
  /// These decide which pairs Bullet's broad phase makes.
  using Role = std::tuple<Motion, bool, bool, std::uint32_t, std::uint32_t>;

  [[nodiscard]] Role role() const;
  [[nodiscard]] Frame centre_frame() const { return body_.frame() * inertial_frame(); }

  Body& body_;
  std::shared_ptr<const InertialShape> shape_;
  Role first_role_ = role();
};

inline Body& body_of(const btCollisionObject* object) {
  return static_cast<const Mirror*>(object)->body();
}

}  // namespace tickwire::physics::bullet
