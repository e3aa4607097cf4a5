// Times 100 cars that drive in circles on a hilly mesh, beside Bullet's btRaycastVehicle with the
// same bodies, wheels and springs. The two take turns, so that a drifting machine slows both.

#include <cmath>
#include <deque>
#include <vector>

#include <btBulletDynamicsCommon.h>
#include <fmt/core.h>

#include "physics/api/world.hpp"
#include "tests/bench/cpu_time.hpp"

namespace tickwire::physics {
namespace {

constexpr int kCarsASide = 10;
constexpr int kCells = 400;
constexpr float kCarSpacing = 36;
constexpr float kCarMass = 1200;
constexpr Vec3 kCarBox{1.8F, 0.8F, 4.2F};
constexpr float kCruisingSpeed = 7;
constexpr float kSteeringShare = 0.6F;  // At that speed it turns the wheels by about 0.2 radians.

float hill(float x, float z) { return 0.5F * std::sin(x / 7) * std::cos(z / 9); }

struct Hills {
  Hills() {
    for (int row = 0; row <= kCells; ++row) {
      for (int column = 0; column <= kCells; ++column) {
        const float x = static_cast<float>(column) - kCells / 2.F;
        const float z = static_cast<float>(row) - kCells / 2.F;
        vertices.insert(vertices.end(), {x, hill(x, z), z});
        if (row == kCells || column == kCells) continue;
        for (const int offset : {0, kCells + 1, 1, 1, kCells + 1, kCells + 2}) {
          indices.push_back(row * (kCells + 1) + column + offset);
        }
      }
    }
  }

  std::vector<float> vertices;
  std::vector<std::uint32_t> indices;
};

std::vector<Vec3> starting_grid() {
  std::vector<Vec3> places;
  for (int row = 0; row < kCarsASide; ++row) {
    for (int column = 0; column < kCarsASide; ++column) {
      const float x = kCarSpacing * (static_cast<float>(column) - 4.5F);
      const float z = kCarSpacing * (static_cast<float>(row) - 4.5F);
      places.emplace_back(x, hill(x, z) + 1, z);
    }
  }
  return places;
}

class OurCars {
 public:
  explicit OurCars(const Hills& hills) {
    world_.spawn({.shape = Shape::mesh(hills.vertices, hills.indices),
                  .properties = {.motion = Motion::kStatic}});
    for (const Vec3 place : starting_grid()) {
      const BodyId car = cars_.emplace_back(world_.spawn(
          {.shape = Shape::box(kCarBox), .position = place, .properties = {.mass = kCarMass}}));
      world_.set_mover(car, VehicleSettings{.speed = kCruisingSpeed});
      world_.steer(car, {.move = {kSteeringShare, -1}});
    }
  }

  void step() { world_.step(); }

  [[nodiscard]] double mean_speed() const {
    double sum = 0;
    for (const BodyId car : cars_) sum += glm::length(world_.state(car).velocity);
    return sum / static_cast<double>(cars_.size());
  }

 private:
  World world_;
  std::vector<BodyId> cars_;
};

class BulletCars {
 public:
  explicit BulletCars(Hills& hills)
      : triangles_(static_cast<int>(hills.indices.size() / 3),
                   reinterpret_cast<int*>(hills.indices.data()), 3 * sizeof(int),
                   static_cast<int>(hills.vertices.size() / 3), hills.vertices.data(),
                   3 * sizeof(float)) {
    world_.setGravity({0, -9.81F, 0});
    world_.addRigidBody(&bodies_.emplace_back(0, nullptr, &ground_));
    const std::vector<WheelSettings> wheels =
        with_defaults({}, Shape::box(kCarBox), kCarMass, {0, -9.81F, 0}).wheels;
    btVector3 inertia(0, 0, 0);
    box_.calculateLocalInertia(kCarMass, inertia);
    for (const Vec3 place : starting_grid()) {
      btRigidBody& body = bodies_.emplace_back(kCarMass, nullptr, &box_, inertia);
      body.setCenterOfMassTransform(
          btTransform(btQuaternion::getIdentity(), {place.x, place.y, place.z}));
      body.setActivationState(DISABLE_DEACTIVATION);
      world_.addRigidBody(&body);
      add_car(body, wheels);
    }
  }
  BulletCars(const BulletCars&) = delete;
  ~BulletCars() {
    for (btRigidBody& body : bodies_) world_.removeRigidBody(&body);
  }

  void step() {
    for (btRaycastVehicle& car : cars_) {
      const bool is_slow = car.getRigidBody()->getLinearVelocity().length() < kCruisingSpeed;
      for (int wheel = 0; wheel < 4; ++wheel) car.applyEngineForce(is_slow ? kCarMass : 0, wheel);
    }
    world_.stepSimulation(1.F / 60, 0);
  }

  [[nodiscard]] double mean_speed() const {
    double sum = 0;
    for (const auto& car : cars_) sum += car.getRigidBody()->getLinearVelocity().length();
    return sum / static_cast<double>(cars_.size());
  }

 private:
  void add_car(btRigidBody& body, const std::vector<WheelSettings>& wheels) {
    btRaycastVehicle::btVehicleTuning tuning;
    tuning.m_suspensionStiffness = wheels[0].stiffness.value_or(0) / kCarMass;
    tuning.m_suspensionDamping = wheels[0].damping.value_or(0) / kCarMass;
    tuning.m_suspensionCompression = tuning.m_suspensionDamping;
    tuning.m_maxSuspensionForce = 10 * kCarMass;
    btRaycastVehicle& car = cars_.emplace_back(tuning, &body, &rays_);
    car.setCoordinateSystem(0, 1, 2);
    for (const WheelSettings& wheel : wheels) {
      const float travel = wheel.suspension.value_or(0);
      car.addWheel({wheel.position.x, wheel.position.y + travel, wheel.position.z}, {0, -1, 0},
                   {1, 0, 0}, 2 * travel, wheel.radius, tuning, wheel.steers);
      if (wheel.steers) car.setSteeringValue(-0.2F, car.getNumWheels() - 1);
    }
    world_.addAction(&car);
  }

  btTriangleIndexVertexArray triangles_;
  btBvhTriangleMeshShape ground_{&triangles_, true};
  btBoxShape box_{btVector3(kCarBox.x, kCarBox.y, kCarBox.z) / 2};
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
  btDefaultVehicleRaycaster rays_{&world_};
  std::deque<btRigidBody> bodies_;
  std::deque<btRaycastVehicle> cars_;
};

template <typename Cars>
double time_turn(Cars& cars, int ticks) {
  const double start = cpu_ms();
  for (int tick = 0; tick < ticks; ++tick) cars.step();
  return cpu_ms() - start;
}

}  // namespace
}  // namespace tickwire::physics

int main() {
  using namespace tickwire::physics;
  constexpr int kTurns = 10;
  constexpr int kTicksATurn = 120;
  Hills hills;
  OurCars ours(hills);
  BulletCars theirs(hills);
  double our_ms = 0;
  double their_ms = 0;
  for (int turn = 0; turn < kTurns; ++turn) {
    our_ms += time_turn(ours, kTicksATurn) / (kTurns * kTicksATurn);
    their_ms += time_turn(theirs, kTicksATurn) / (kTurns * kTicksATurn);
  }
  fmt::print(R"({{"vehicles":100,"ms":{:.3f},"raycastVehicleMs":{:.3f},"speed":{:.2f},)"
             R"("metresASecond":{:.1f},"raycastVehicleMetresASecond":{:.1f}}})"
             "\n",
             our_ms, their_ms, their_ms / our_ms, ours.mean_speed(), theirs.mean_speed());
}
