// What the WebAssembly module exports. It imports nothing; call `_initialize` once, first.
//
// Worlds, shapes and ids are passed as integers. A function that takes a record reads it from the
// row of doubles that `row(count)` makes room for, in the order of its `read` calls. One that gives
// records leaves them in the row, at `row_data()`, and returns its length.
//
// Callers check their numbers first, as the callers of World do. After an unknown id, or points
// that enclose no volume, a function returns 0 and `take_error()` returns the reason.
#include <stdexcept>
#include <string>
#include <utility>

#include "client/wasm/numbers.hpp"
#include "client/wasm/runtime.hpp"
#include "physics/api/world.hpp"

namespace tickwire::wasm {

using physics::SavedWorld;
using physics::Shape;
using physics::World;

enum class ShapeKind { kBox, kSphere, kCapsule, kCylinder, kHull, kMesh, kHeightfield, kCompound };
enum class MoverKind { kNone, kCharacter, kBall, kVehicle };

namespace {

std::vector<double> shared_row;
std::string pending_error;
std::string taken_error;

template <class Work>
auto guarded(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (...) {
    pending_error = caught().what();
    return decltype(work())();
  }
}

template <class... Fields>
NumberReader read(Fields&... fields) {
  return NumberReader(shared_row).read(fields...);
}

std::vector<Shape::Child> read_children() {
  std::vector<Shape::Child> children;
  for (NumberReader reader = read(); !reader.is_done();) {
    std::uintptr_t shape = 0;
    Pose pose;
    reader.read(shape, pose);
    children.push_back({*reinterpret_cast<const Shape*>(shape), pose});
  }
  return children;
}

Shape read_shape(ShapeKind kind) {
  Vec3 size{1};
  float radius = 0.5F;
  float height = 2;
  switch (kind) {
    case ShapeKind::kBox:
      read(size);
      return Shape::box(size);
    case ShapeKind::kSphere:
      read(radius);
      return Shape::sphere(radius);
    case ShapeKind::kCapsule:
      read(radius, height);
      return Shape::capsule(radius, height);
    case ShapeKind::kCylinder:
      read(radius, height);
      return Shape::cylinder(radius, height);
    case ShapeKind::kHull:
      return Shape::hull(read().list<float>());
    case ShapeKind::kMesh: {
      std::size_t coordinates = 0;
      NumberReader reader = read(coordinates);
      const std::vector<float> vertices = reader.list<float>(coordinates);
      return Shape::mesh(vertices, reader.list<std::uint32_t>());
    }
    case ShapeKind::kHeightfield: {
      int columns = 0;
      int rows = 0;
      float spacing = 1;
      NumberReader reader = read(columns, rows, spacing);
      const std::vector<float> heights =
          reader.list<float>(static_cast<std::size_t>(columns) * rows);
      return Shape::heightfield(columns, rows, heights, spacing, reader.list<std::uint32_t>());
    }
    case ShapeKind::kCompound:
      return Shape::compound(read_children());
  }
  throw std::invalid_argument("there is no such kind of shape");
}

physics::VehicleSettings read_vehicle() {
  physics::VehicleSettings car;
  NumberReader reader =
      read(car.speed, car.reverse_speed, car.acceleration, car.braking, car.max_steer, car.grip);
  while (!reader.is_done()) {
    physics::WheelSettings& wheel = car.wheels.emplace_back();
    reader.read(wheel.position, wheel.radius, wheel.suspension, wheel.stiffness, wheel.damping,
                wheel.grip, wheel.steers, wheel.drives, wheel.brakes);
  }
  return car;
}

physics::MoverSettings read_mover(MoverKind kind) {
  switch (kind) {
    case MoverKind::kNone:
      return {};
    case MoverKind::kCharacter: {
      CharacterSettings walk;
      read(walk.speed, walk.acceleration, walk.air_acceleration, walk.jump_speed, walk.max_slope,
           walk.step_height, walk.push_force, walk.mode, walk.crouch, walk.crouch_scale);
      return walk;
    }
    case MoverKind::kBall: {
      BallSettings roll;
      read(roll.speed, roll.acceleration, roll.jump_speed);
      return roll;
    }
    case MoverKind::kVehicle:
      return read_vehicle();
  }
  throw std::invalid_argument("there is no such kind of mover");
}

void write_state(NumberWriter& writer, const BodyState& state) {
  writer.write(state.id, state.position, state.rotation, state.velocity, state.angular_velocity,
               state.teleports, state.asleep);
}

}  // namespace

[[clang::export_name("row")]] double* row(std::size_t count) {
  shared_row.resize(count);
  return shared_row.data();
}

[[clang::export_name("row_data")]] const double* row_data() { return shared_row.data(); }

/// Returns null if nothing has failed since the last call.
[[clang::export_name("take_error")]] const char* take_error() {
  taken_error = std::exchange(pending_error, {});
  return taken_error.empty() ? nullptr : taken_error.c_str();
}

[[clang::export_name("new_shape")]] Shape* new_shape(ShapeKind kind) {
  return guarded([&] { return new Shape(read_shape(kind)); });
}

/// Bodies and compounds keep what they need of it.
[[clang::export_name("delete_shape")]] void delete_shape(Shape* shape) { delete shape; }

[[clang::export_name("new_world")]] World* new_world() {
  physics::WorldDef world;
  read(world.tick_rate, world.gravity, world.bounds_min, world.bounds_max);
  return new World(world);
}

[[clang::export_name("delete_world")]] void delete_world(World* world) { delete world; }

[[clang::export_name("spawn")]] BodyId spawn(World& world, const Shape& shape) {
  physics::BodyDef body{shape};
  physics::Properties& its = body.properties;
  read(its.motion, body.position, body.rotation, body.velocity, body.angular_velocity, its.mass,
       its.friction, its.restitution, its.rolling_friction, its.linear_damping, its.angular_damping,
       its.gravity_scale, its.lock_position, its.lock_rotation, its.can_sleep, its.trigger,
       its.report_contacts, its.layer, its.mask);
  return guarded([&] { return world.spawn(body); });
}

[[clang::export_name("remove")]] void remove(World& world, BodyId id) {
  guarded([&] { world.remove(id); });
}

[[clang::export_name("add_joint")]] JointId add_joint(World& world) {
  physics::JointDef joint;
  physics::JointSettings& its = joint.settings;
  NumberReader reader =
      read(joint.type, joint.a, joint.b, joint.anchor, joint.anchor_b, joint.axis, its.min, its.max,
           its.rest, its.stiffness, its.damping, its.break_force, its.break_torque, its.collide,
           its.min_twist, its.max_twist);
  if (!reader.is_done()) {
    physics::Motor& motor = its.motor.emplace();
    reader.read(motor.speed, motor.target, motor.max_force, motor.pose);
  }
  return guarded([&] { return world.add_joint(joint); });
}

[[clang::export_name("remove_joint")]] void remove_joint(World& world, JointId id) {
  guarded([&] { world.remove_joint(id); });
}

[[clang::export_name("set_mover")]] void set_mover(World& world, BodyId id, MoverKind kind) {
  guarded([&] { world.set_mover(id, read_mover(kind)); });
}

[[clang::export_name("steer")]] void steer(World& world, BodyId id) {
  Intent intent;
  read(intent.move, intent.yaw, intent.jump, intent.pitch);
  guarded([&] { world.steer(id, intent); });
}

[[clang::export_name("step")]] void step(World& world) { world.step(); }

/// Gives the number of states, then the states, then the events.
[[clang::export_name("take_report")]] std::size_t take_report(World& world) {
  const physics::StepReport report = world.take_report();
  NumberWriter writer(shared_row);
  writer.write(report.states.size());
  for (const BodyState& state : report.states) write_state(writer, state);
  for (const physics::Event& event : report.events) {
    writer.write(event.kind, event.a, event.b, event.joint, event.point, event.normal,
                 event.impulse);
  }
  return shared_row.size();
}

[[clang::export_name("state")]] std::size_t state(const World& world, BodyId id) {
  NumberWriter writer(shared_row);
  guarded([&] { write_state(writer, world.state(id)); });
  return shared_row.size();
}

[[clang::export_name("hash")]] std::uint64_t hash(const World& world) { return world.hash(); }

/// Saves into a save that was made before, whose memory it reuses, or into a new one if that is
/// null.
[[clang::export_name("save")]] SavedWorld* save(const World& world, SavedWorld* into) {
  if (into == nullptr) into = new SavedWorld;
  world.save(*into);
  return into;
}

[[clang::export_name("restore")]] void restore(World& world, const SavedWorld& from) {
  world.restore(from);
}

[[clang::export_name("delete_save")]] void delete_save(SavedWorld* saved) { delete saved; }

}  // namespace tickwire::wasm
