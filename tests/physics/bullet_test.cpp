// What is particular to Bullet's step. The script on-bullet runs the other tests on it.
#include <future>

#include <btBulletDynamicsCommon.h>

#include "physics/geometry/math.hpp"
#include "tests/exact/fairground.hpp"
#include "tests/physics/lab.hpp"

namespace tickwire::physics {
namespace {

constexpr WorldDef kOnBullet{.solver = SolverKind::kBullet};

/// The same bodies in a world of ours and in one that is set up as Bullet's manual does it.
class BesidePlainBullet : public testing::Test {
 protected:
  BesidePlainBullet() { plain_.setGravity({0, -kGravity, 0}); }

  void add(const BodyDef& definition, std::unique_ptr<btCollisionShape> shape) {
    const Properties& its = definition.properties;
    const float mass = its.motion == Motion::kDynamic ? its.mass : 0;
    btVector3 inertia(0, 0, 0);
    shape->calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape.get(), inertia);
    info.m_startWorldTransform = to_bullet(Pose{definition.position, definition.rotation});
    info.m_friction = its.friction;
    info.m_restitution = its.restitution;
    info.m_linearDamping = its.linear_damping;
    info.m_angularDamping = its.angular_damping;
    auto body = std::make_unique<btRigidBody>(info);
    body->setLinearVelocity(to_bullet(definition.velocity));
    body->setAngularVelocity(to_bullet(definition.angular_velocity));
    plain_.addRigidBody(body.get());
    twins_.push_back({lab.spawn(definition), std::move(shape), std::move(body)});
  }

  void add_box(Vec3 size, BodyDef definition) {
    definition.shape = Shape::box(size);
    add(definition, std::make_unique<btBoxShape>(to_bullet(size / 2.F)));
  }

  void add_floor(float friction, float restitution) {
    add_box({40, 1, 40}, {cube(1),
                          {0, -0.5F, 0},
                          kNoRotation,
                          Vec3(0),
                          Vec3(0),
                          {Motion::kStatic, 1, friction, restitution, 0}});
  }

  void expect_alike_for(float seconds) {
    lab.run(seconds, [&] {
      plain_.stepSimulation(kTick, 0);
      for (const auto& [id, shape, body] : twins_) {
        const Frame& frame = body->getWorldTransform();
        ASSERT_LT(glm::distance(lab.position(id), to_glm(frame.getOrigin())), 1e-3);
        ASSERT_LT(turn_between(to_bullet(lab.state(id).rotation), frame.getRotation()).length(),
                  1e-3);
      }
    });
  }

  Lab lab{kOnBullet};

 private:
  struct Twin {
    BodyId id;
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btRigidBody> body;
  };

  std::vector<Twin> twins_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld plain_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

TEST_F(BesidePlainBullet, FrictionRestitutionAndDampingMeanTheSame) {
  add_floor(0.7F, 0.6F);
  add_box(Vec3(1), {.shape = cube(1),
                    .position = {0, 0.5F, 0},
                    .velocity = {4, 0, 1},
                    .properties = {.mass = 3, .friction = 0.4F}});
  add({.shape = Shape::sphere(0.5F),
       .position = {0, 2, 5},
       .velocity = {1, 0, 0},
       .properties = {.restitution = 0.9F}},
      std::make_unique<btSphereShape>(0.5F));
  add_box({1, 0.5F, 2}, {.shape = cube(1),
                         .position = {0, 30, -5},
                         .angular_velocity = {1, 3, 2},
                         .properties = {.linear_damping = 0.9F, .angular_damping = 0.4F}});
  expect_alike_for(1.5F);
}

TEST_F(BesidePlainBullet, ATowerSwaysAlike) {
  add_floor(0.5F, 0);
  for (float level = 0.5F; level < 8; ++level) add_box(Vec3(1), {cube(1), level * kUp});
  expect_alike_for(0.5F);
}

TEST(BulletStep, EverySolidComesToRestOnEveryGround) {
  for (const Shape& ground : {Shape::box({20, 1e-3F, 20}), flat_mesh(20, 4),
                              Shape::heightfield(3, 3, std::vector<float>(9), 10)}) {
    for (const auto& [name, shape] : solids(1)) {
      Lab lab(kOnBullet);
      lab.spawn({.shape = ground, .properties = kStatic});
      const BodyId id = lab.spawn({.shape = shape,
                                   .position = {1, 1, 2},
                                   .rotation = glm::angleAxis(0.3F, Vec3(1, 0, 0)),
                                   .properties = {.angular_damping = 0.5F}});
      lab.run(15);
      EXPECT_TRUE(lab.state(id).asleep) << name;
      EXPECT_TRUE(lab.penetrations(0.01F).empty()) << name;
      const Pose sunk{lab.position(id) - 0.01F * kUp, lab.state(id).rotation};
      EXPECT_EQ(lab.overlap(shape, sunk, {.ignore = id}).size(), 1) << name << " hovers or is lost";
    }
  }
}

TEST(BulletStep, AFastBallKeepsItsBounceAndReportsItsWholeImpulse) {
  for (int phase = 0; phase < kPhases; ++phase) {
    Lab lab({.gravity = Vec3(0), .solver = SolverKind::kBullet});
    lab.add_floor({.restitution = 1});
    const BodyId ball = lab.spawn({.shape = Shape::sphere(0.1F),
                                   .position = (2 + phase_share(phase)) * kUp,
                                   .velocity = -60.F * kUp,
                                   .properties = {.restitution = 0.5F, .report_contacts = true}});
    lab.run(0.2F);
    EXPECT_NEAR(lab.velocity(ball).y, 30, 0.9) << phase;
    EXPECT_NEAR(lab.events.at(0).impulse, 90, 0.9) << phase;
  }
}

TEST(BulletStep, NeighboursThatDoNotTouchFallAsleep) {
  Lab lab(kOnBullet);
  lab.add_floor();
  const BodyId first = lab.spawn({.shape = Shape::sphere(0.5F), .position = {0, 0.5F, 0}});
  const BodyId second = lab.spawn({.shape = Shape::sphere(0.5F), .position = {0.8F, 1, 0.8F}});
  lab.run(3);
  lab.run(1, [&] { ASSERT_TRUE(lab.state(first).asleep && lab.state(second).asleep); });
}

/// A kilogram that hangs by one joint, and is let go with gravity along `down`.
JointState settled_joint(JointType type, Vec3 down, const JointSettings& settings) {
  Lab lab({.gravity = kGravity * down, .solver = SolverKind::kBullet});
  const BodyId weight = lab.spawn({.shape = Shape::box({1, 0.5F, 0.7F}),
                                   .position = {0, -0.5F, 0},
                                   .properties = {.linear_damping = 0.9F, .can_sleep = false}});
  const JointId joint = lab.add_joint(
      {.type = type, .a = weight, .anchor_b = kUp, .axis = {1, 0, 0}, .settings = settings});
  lab.run(8);
  return lab.state(joint);
}

TEST(BulletStep, JointsHoldTheirLimitsSpringsAndTargets) {
  using enum JointType;
  for (const JointType type : {kFixed, kBall, kHinge, kSlider, kDistance, kSpring}) {
    EXPECT_NEAR(settled_joint(type, -kUp, {}).force, kGravity, 0.05) << static_cast<int>(type);
  }
  EXPECT_NEAR(settled_joint(kFixed, {1, 0, 0}, {}).torque, kGravity / 2, 0.05);
  EXPECT_NEAR(settled_joint(kBall, {1, 0, 0}, {.max = 0.4F}).position, 0.4, 0.01);
  EXPECT_NEAR(settled_joint(kHinge, {0, 0, 1}, {.min = -0.3F}).position, -0.3, 0.01);
  EXPECT_NEAR(settled_joint(kHinge, -kUp, {.motor = Motor{.target = 8}}).position, 8, 0.01);
  EXPECT_NEAR(settled_joint(kSlider, {1, 0, 0}, {.max = 2}).position, 2, 0.01);
  EXPECT_NEAR(settled_joint(kDistance, -kUp, {.rest = 3}).position, 3, 0.01);
  for (const float stiffness : {3.F, 100.F, 1e6F}) {
    EXPECT_NEAR(settled_joint(kSpring, -kUp, {.stiffness = stiffness}).position,
                1 + kGravity / stiffness, 0.01);
  }
}

TEST(BulletStep, AJointBreaksAboveItsStrengthOnly) {
  for (const float mass : {9.F, 11.F}) {
    Lab lab(kOnBullet);
    const BodyId weight = lab.spawn({.shape = cube(1), .properties = {.mass = mass}});
    lab.add_joint({.a = weight, .anchor = kUp / 2.F, .settings = {.break_force = 10 * kGravity}});
    lab.run(1);
    EXPECT_EQ(lab.count(Event::Kind::kJointBroken), mass > 10 ? 1 : 0);
  }
}

std::uint64_t hash_of_fairground(bool rewinds) {
  World world(kOnBullet);
  Fairground fairground(world, Vec3(0));
  SavedWorld saved;
  for (int tick = 0; tick < 200; ++tick) {
    if (rewinds && tick % 20 == 0) {
      world.save(saved);
      const std::uint64_t before = world.hash();
      Fairground(fairground).play(tick);
      world.step();
      world.restore(saved);
      EXPECT_EQ(world.hash(), before);
    }
    fairground.play(tick);
    world.step();
    world.validate();
  }
  return world.hash();
}

TEST(BulletStep, WorldsOnSeveralThreadsGetTheSameBits) {
  const std::uint64_t alone = hash_of_fairground(false);
  std::vector<std::future<std::uint64_t>> others;
  others.reserve(3);
  for (int i = 0; i < 3; ++i)
    others.push_back(std::async(std::launch::async, hash_of_fairground, false));
  for (auto& other : others) EXPECT_EQ(other.get(), alone);
}

TEST(BulletStep, ARestoreBringsBackTheBodiesAndIsRepeatable) {
  EXPECT_EQ(hash_of_fairground(true), hash_of_fairground(true));
}

}  // namespace
}  // namespace tickwire::physics
