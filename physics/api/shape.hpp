#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "common/body_state.hpp"

namespace tickwire::physics {

class Collider;

/// The numbers describe no solid, as when a hull's points lie in one plane.
class ShapeError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// What a child of a compound leaves out comes from the compound around it, or else from the body.
struct OwnMaterial {
  std::optional<float> friction;
  std::optional<float> restitution;

  bool operator==(const OwnMaterial&) const = default;
};

/// Immutable geometry that is cheap to copy. Identical shapes share their memory, across bodies,
/// worlds and threads. Sizes must be finite and positive, and indices in range.
class Shape {
 public:
  struct Child;

  static Shape box(Vec3 size);
  static Shape sphere(float radius);
  static Shape capsule(float radius, float height);
  static Shape cylinder(float radius, float height);
  static Shape hull(std::span<const float> points);
  static Shape mesh(std::span<const float> vertices, std::span<const std::uint32_t> indices);
  /// `holes` are the indices of the cells that are left out, counted row by row.
  static Shape heightfield(int columns, int rows, std::span<const float> heights, float spacing,
                           std::span<const std::uint32_t> holes = {});
  static Shape compound(std::span<const Child> children);

  /// Whether it has a volume throughout, which dynamic bodies, triggers and queries need.
  [[nodiscard]] bool is_solid() const;
  /// How far it reaches from its origin.
  [[nodiscard]] float radius() const;
  /// The width of its thinnest part. Triangles have none.
  [[nodiscard]] float thickness() const;
  /// The corners of the box around it, in its own frame.
  [[nodiscard]] Vec3 min() const;
  [[nodiscard]] Vec3 max() const;
  [[nodiscard]] Vec3 centre_of_mass() const;
  /// About the centre of mass, for one kilogram.
  [[nodiscard]] glm::mat3 inertia() const;

  [[nodiscard]] const Collider& collider() const { return *collider_; }
  bool operator==(const Shape&) const = default;

 private:
  explicit Shape(std::shared_ptr<const Collider> collider) : collider_(std::move(collider)) {}

  std::shared_ptr<const Collider> collider_;
};

struct Shape::Child {
  Shape shape;
  Pose pose;
  OwnMaterial material;
};

}  // namespace tickwire::physics
