#include "tests/bench/stock_bullet.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include <btBulletDynamicsCommon.h>

#include "physics/geometry/math.hpp"
#include "scene/bodies.hpp"
#include "scene/shapes.hpp"

namespace tickwire {
namespace {

using physics::Motion;
using physics::to_bullet;

constexpr float kStepSeconds = 1.F / 60;

std::unique_ptr<btCollisionShape> stock_shape(const pb::Shape& shape, Vec3 half) {
  if (shape.has_box()) return std::make_unique<btBoxShape>(to_bullet(half));
  if (shape.has_sphere()) return std::make_unique<btSphereShape>(half.x);
  return std::make_unique<btCapsuleShape>(half.x, 2 * (half.y - half.x));
}

}  // namespace

struct StockBullet::Parts {
  std::vector<std::unique_ptr<btCollisionShape>> shapes;
  std::deque<btRigidBody> bodies;
  std::vector<std::pair<btRigidBody*, physics::Twist>> driven;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broad_phase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world{&dispatcher, &broad_phase, &solver, &configuration};
};

StockBullet::StockBullet(const pb::Scene& scene) : parts_(std::make_unique<Parts>()) {
  parts_->world.setGravity(to_bullet(read_world(scene, 60).gravity));
  parts_->world.setForceUpdateAllAabbs(false);  // In its favour: sleepers' bounds are skipped.
  for (const pb::Body& source : scene.bodies()) {
    const physics::BodyDef def = read_body(source, read_shape(source.shape()));
    const physics::Properties& properties = def.properties;
    auto& shape = *parts_->shapes.emplace_back(stock_shape(source.shape(), def.shape.max()));
    const float mass = properties.motion == Motion::kDynamic ? properties.mass : 0;
    btVector3 inertia(0, 0, 0);
    shape.calculateLocalInertia(mass, inertia);
    btRigidBody& body = parts_->bodies.emplace_back(mass, nullptr, &shape, inertia);
    body.setCenterOfMassTransform(to_bullet(Pose{def.position, def.rotation}));
    body.setLinearVelocity(to_bullet(def.velocity));
    body.setAngularVelocity(to_bullet(def.angular_velocity));
    body.setFriction(std::sqrt(properties.friction));  // Bullet multiplies the two.
    const bool is_kinematic = properties.motion == Motion::kKinematic;
    if (is_kinematic) {
      body.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
      parts_->driven.push_back({&body, {to_bullet(def.velocity), to_bullet(def.angular_velocity)}});
    }
    if (is_kinematic || !properties.can_sleep) body.setActivationState(DISABLE_DEACTIVATION);
    parts_->world.addRigidBody(&body);
  }
}

StockBullet::~StockBullet() = default;

bool StockBullet::takes(const pb::Scene& scene) {
  return scene.joints().empty() && std::ranges::all_of(scene.bodies(), [](const pb::Body& body) {
           const pb::Shape& shape = body.shape();
           return body.restitution() == 0 &&
                  (shape.has_box() || shape.has_sphere() || shape.has_capsule());
         });
}

void StockBullet::step() {
  for (const auto& [body, velocity] : parts_->driven) {
    btTransform next;
    btTransformUtil::integrateTransform(body->getWorldTransform(), velocity.linear,
                                        velocity.angular, kStepSeconds, next);
    body->setWorldTransform(next);
  }
  parts_->world.stepSimulation(kStepSeconds, 0);
}

void StockBullet::sweep(int index, float radius) {
  parts_->bodies.at(index).setCcdMotionThreshold(radius / 2);
  parts_->bodies.at(index).setCcdSweptSphereRadius(radius);
}

Vec3 StockBullet::position(int index) const {
  return physics::to_glm(parts_->bodies.at(index).getWorldTransform().getOrigin());
}

}  // namespace tickwire
