#include "physics/api/shape.hpp"

#include <mutex>
#include <numbers>
#include <string>
#include <unordered_map>

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>

#include "physics/geometry/collider.hpp"

namespace tickwire::physics {
namespace {

using Kind = Convex::Kind;
constexpr float kPi = std::numbers::pi_v<float>;

#ifdef __wasm__
// The module has one thread, and its library has no mutex.
struct Mutex {};
struct Lock {
  explicit Lock(Mutex& /*mutex*/) {}
};
#else
using Mutex = std::mutex;
using Lock = std::scoped_lock<Mutex>;
#endif

/// The bytes of everything that a shape was made from.
class Recipe {
 public:
  explicit Recipe(const char* kind) : bytes_(kind) {}

  template <typename T>
  Recipe& with(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }

  template <typename T>
  Recipe& with(std::span<const T> values) {
    with(values.size());
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    return *this;
  }

  /// The collider that this recipe made before, while it is in use, or else a new one.
  template <typename Make>
  std::shared_ptr<const Collider> share(const Make& make) {
    Shelf& shelf = Shelf::instance();
    if (const Lock lock(shelf.mutex); shelf.colliders.contains(bytes_)) {
      if (auto collider = shelf.colliders[bytes_].lock()) return collider;
    }
    // Unlocked, since a large mesh takes a while.
    std::shared_ptr<const Collider> collider(new Collider(make()), [bytes = bytes_](auto* unused) {
      delete unused;
      Shelf::instance().forget(bytes);
    });
    const Lock lock(shelf.mutex);
    shelf.colliders[std::move(bytes_)] = collider;
    return collider;
  }

 private:
  struct Shelf {
    static Shelf& instance() {
      static auto* shelf = new Shelf;  // Never destroyed: shapes may outlive other statics.
      return *shelf;
    }

    void forget(const std::string& bytes) {
      const Lock lock(mutex);
      const auto entry = colliders.find(bytes);
      if (entry != colliders.end() && entry->second.expired()) colliders.erase(entry);
    }

    Mutex mutex;
    std::unordered_map<std::string, std::weak_ptr<const Collider>> colliders;
  };

  std::string bytes_;
};

Distribution distribution_of(const btCollisionShape& shape, float volume) {
  Vector inertia;
  shape.calculateLocalInertia(1, inertia);
  return {.volume = volume, .inertia = diagonal(inertia)};
}

/// Bullet takes a margin off the size that it is given, which costs a tiny shape its digits.
template <typename BulletShape>
Distribution sharp_distribution(const Vector& half, float volume) {
  BulletShape shape(half);
  shape.setMargin(0);
  shape.setImplicitShapeDimensions(half);
  return distribution_of(shape, volume);
}

/// Bullet would give the inertia of the box around it.
Distribution capsule_distribution(float radius, float length) {
  const float r2 = squared(radius);
  const float tube = kPi * r2 * length;
  const float caps = 4 * kPi * r2 * radius / 3;
  const float along = tube * r2 / 2 + caps * 0.4F * r2;
  const float across = tube * (r2 / 4 + squared(length) / 12) +
                       caps * (0.4F * r2 + squared(length) / 4 + 3 * length * radius / 8);
  return {.volume = tube + caps,
          .inertia = diagonal(Vector(across, along, across) / (tube + caps))};
}

}  // namespace

Shape Shape::box(Vec3 size) {
  return Shape(Recipe("box").with(size).share([&] {
    const Vector half = to_bullet(size) / 2;
    const Distribution mass = sharp_distribution<btBoxShape>(half, size.x * size.y * size.z);
    return Collider({Kind::kBox, 0, half[half.minAxis()], half.length(), half}, mass);
  }));
}

Shape Shape::sphere(float radius) {
  return Shape(Recipe("sphere").with(radius).share([&] {
    const Distribution mass =
        distribution_of(btSphereShape(radius), 4 * kPi * squared(radius) * radius / 3);
    return Collider({Kind::kSphere, radius, radius}, mass);
  }));
}

Shape Shape::capsule(float radius, float height) {
  const float length = height - 2 * radius;
  if (length <= 1e-4F * radius) return sphere(radius);
  return Shape(Recipe("capsule").with(radius).with(height).share([&] {
    return Collider({Kind::kCapsule, radius, radius, length / 2, {0, length / 2, 0}},
                    capsule_distribution(radius, length));
  }));
}

Shape Shape::cylinder(float radius, float height) {
  return Shape(Recipe("cylinder").with(radius).with(height).share([&] {
    const Vector half(radius, height / 2, radius);
    const Distribution mass =
        sharp_distribution<btCylinderShape>(half, kPi * squared(radius) * height);
    return Collider(
        {Kind::kCylinder, 0, std::min(radius, half.y()), portable::hypot(radius, half.y()), half},
        mass);
  }));
}

Shape Shape::hull(std::span<const float> points) {
  return Shape(Recipe("hull").with(points).share(
      [&] { return Collider(std::make_unique<Polytope>(points)); }));
}

Shape Shape::mesh(std::span<const float> vertices, std::span<const std::uint32_t> indices) {
  if (indices.size() < 3) throw ShapeError("a mesh needs at least one triangle");
  return Shape(Recipe("mesh").with(vertices).with(indices).share(
      [&] { return Collider(Surface::mesh(vertices, indices)); }));
}

Shape Shape::heightfield(int columns, int rows, std::span<const float> heights, float spacing,
                         std::span<const std::uint32_t> holes) {
  return Shape(
      Recipe("heightfield").with(columns).with(heights).with(spacing).with(holes).share([&] {
        return Collider(Surface::heightfield(columns, rows, heights, spacing, holes));
      }));
}

Shape Shape::compound(std::span<const Child> children) {
  if (children.empty()) throw ShapeError("a compound needs at least one child");
  Recipe recipe("compound");
  for (const auto& [shape, pose, material] : children) {
    recipe.with(std::addressof(shape.collider())).with(pose);
    recipe.with(material.friction.value_or(-1)).with(material.restitution.value_or(-1));
  }
  return Shape(recipe.share([&] { return Collider(children); }));
}

bool Shape::is_solid() const { return collider_->solid; }
float Shape::radius() const { return collider_->radius; }
float Shape::thickness() const { return collider_->solid ? 2 * collider_->inner_radius : 0; }
Vec3 Shape::min() const { return to_glm(collider_->bounds(Frame::getIdentity()).min); }
Vec3 Shape::max() const { return to_glm(collider_->bounds(Frame::getIdentity()).max); }
Vec3 Shape::centre_of_mass() const { return to_glm(collider_->distribution.centre); }

glm::mat3 Shape::inertia() const {
  const Matrix& inertia = collider_->distribution.inertia;
  return {to_glm(inertia[0]), to_glm(inertia[1]), to_glm(inertia[2])};
}

}  // namespace tickwire::physics
