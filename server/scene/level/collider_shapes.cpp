#include "scene/level/collider_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

#include "common/math/portable.hpp"
#include "physics/api/shape.hpp"
#include "scene/fields.hpp"

namespace tickwire::level {
namespace {

void add_point(Floats& points, Vec3 point) { points.Add(&point.x, &point.x + 3); }

/// Editors leave scales such as 0.99999994.
bool is_about(double a, double b) { return std::abs(a - b) <= 1e-3 * std::max(a, b); }

/// Editors allow a size of zero, and the world does not.
float to_size(double size) {
  return size < 0 ? static_cast<float>(size)
                  : std::max(static_cast<float>(size), limits::kSize.min);
}

/// Gives the scale along each axis, unless the stretch also shears.
std::optional<glm::dvec3> scale_of(const glm::dmat3& stretch) {
  glm::dvec3 scale;
  for (int axis = 0; axis < 3; ++axis) {
    scale[axis] = std::abs(stretch[axis][axis]);
    glm::dvec3 aside = stretch[axis];
    aside[axis] = 0;
    if (glm::length(aside) > 1e-3 * scale[axis]) return std::nullopt;
  }
  return scale;
}

pb::Shape box_shape(glm::dvec3 size, const glm::dmat3& stretch) {
  pb::Shape shape;
  if (const std::optional<glm::dvec3> scale = scale_of(stretch)) {
    for (int axis = 0; axis < 3; ++axis) {
      shape.mutable_box()->add_size(to_size((size * *scale)[axis]));
    }
    return shape;
  }
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 side(corner & 1, corner >> 1 & 1, corner >> 2);
    add_point(*shape.mutable_hull()->mutable_points(), stretch * ((side - 0.5) * size));
  }
  return shape;
}

/// Two discs or two balls on the Y axis, and all between them. A sphere is a capsule of no length.
struct Round {
  bool capped;
  double length;  // This is the distance between the two centres.
  double bottom_radius;
  double top_radius;
};

Round read_round(std::string_view type, const Json& fields, Family family) {
  if (type == "sphere")
    return {true, 0, fields["radius"].number(0.5), fields["radius"].number(0.5)};
  const bool capped = type == "capsule";
  const bool omi = family == Family::kOmi;
  const double radius = fields["radius"].number(omi ? 0.5 : 0.25);
  Round round{capped,
              fields["height"].number(!omi     ? 0.5
                                      : capped ? 1
                                               : 2),
              fields["radiusBottom"].number(radius), fields["radiusTop"].number(radius)};
  // With a single radius, as Godot writes it, a capsule's height includes its caps.
  if (omi && capped && fields["radius"]) {
    round.length = std::max(fields["height"].number(2) - 2 * radius, 0.0);
  }
  return round;
}

std::optional<pb::Shape> exact_round_shape(const Round& round, const glm::dmat3& stretch) {
  const std::optional<glm::dvec3> scale = scale_of(stretch);
  if (!scale || !is_about(round.bottom_radius, round.top_radius) || !is_about(scale->x, scale->z) ||
      (round.capped && !is_about(scale->x, scale->y))) {
    return std::nullopt;
  }
  const float radius = to_size(round.top_radius * scale->x);
  pb::Shape shape;
  if (round.capped && round.length == 0) {
    shape.mutable_sphere()->set_radius(radius);
    return shape;
  }
  pb::Shape::Round& sizes = round.capped ? *shape.mutable_capsule() : *shape.mutable_cylinder();
  sizes.set_radius(radius);
  sizes.set_height(to_size(round.length * scale->y) + (round.capped ? 2 * radius : 0));
  return shape;
}

pb::Shape hull_of_round(const Round& round, const glm::dmat3& stretch) {
  const int sides = round.capped ? 24 : 32;
  const int rings = round.capped ? sides / 4 : 0;  // Each half of a ball has so many.
  const double step = 2 * std::numbers::pi / sides;
  pb::Shape shape;
  for (const auto& [end, radius] :
       {std::pair{-0.5, round.bottom_radius}, {0.5, round.top_radius}}) {
    for (int ring = -rings; ring <= rings; ++ring) {
      const double across = std::abs(ring) == sides / 4 ? 0 : radius * portable::cos(ring * step);
      const double y = end * round.length + radius * portable::sin(ring * step);
      for (int side = 0; side < (across == 0 ? 1 : sides); ++side) {
        add_point(*shape.mutable_hull()->mutable_points(),
                  stretch * glm::dvec3(across * portable::cos(side * step), y,
                                       across * portable::sin(side * step)));
      }
    }
  }
  return shape;
}

class ShapeMaker {
 public:
  ShapeMaker(const Collider& collider, const glm::dmat3& stretch, bool solid, Notes& notes)
      : collider_(&collider), stretch_(stretch), solid_(solid), notes_(&notes) {}

  [[nodiscard]] std::optional<pb::Shape> from_fields() const {
    const Json json = collider_->shape;
    const std::string_view type = json["type"].text();
    const Json fields = json[type] ? json[type] : json;
    if (type == "box") return box_shape(fields["size"].vector(glm::dvec3{1}), stretch_);
    if (type == "plane") return from_triangles(plane(fields));
    if (type != "sphere" && type != "capsule" && type != "cylinder") {
      note(fmt::format("a shape of the type {} is not represented, and is left out", quote(type)));
      return std::nullopt;
    }
    const Round round = read_round(type, fields, collider_->family);
    if (std::optional<pb::Shape> shape = exact_round_shape(round, stretch_)) return shape;
    note("a round shape that tapers or is unevenly scaled becomes a hull with flat faces");
    return hull_of_round(round, stretch_);
  }

  [[nodiscard]] std::optional<pb::Shape> from_triangles(pb::Shape::Mesh mesh) const {
    if (mesh.indices().empty()) {
      if (!collider_->is_own_mesh()) note("its collider has no triangles, and is left out");
      return std::nullopt;
    }
    check_numbers("vertices", mesh.vertices(), limits::either_way(limits::kDistance));
    pb::Shape shape;
    const bool wants_hull = solid_ || collider_->convex;
    const bool flat = wants_hull && is_flat(mesh);
    if (!wants_hull || (flat && !solid_)) {
      *shape.mutable_mesh() = std::move(mesh);
      return shape;
    }
    if (!collider_->convex && !collider_->is_own_mesh()) {
      note("a loose body or a trigger needs a volume, so its triangles become their convex hull");
    }
    if (flat) thicken(mesh);
    shape.mutable_hull()->mutable_points()->Swap(mesh.mutable_vertices());
    return shape;
  }

 private:
  void note(const std::string& problem) const { notes_->add(*collider_->node, problem); }

  [[nodiscard]] pb::Shape::Mesh plane(const Json& fields) const {
    constexpr double kWidest = 2000;  // Contacts with larger faces lose their precision.
    if (!fields["sizeX"] || !fields["sizeZ"]) note("an endless plane is cut to 2 km");
    if (!fields["doubleSided"].flag()) note("a one-sided plane collides on both sides");
    const auto half = [&](std::string_view size, int axis) {
      return fields[size] ? stretch_[axis] * (fields[size].number() / 2)
                          : glm::normalize(stretch_[axis]) * (kWidest / 2);
    };
    const glm::dvec3 x = half("sizeX", 0);
    const glm::dvec3 z = half("sizeZ", 2);
    pb::Shape::Mesh mesh;
    for (const glm::dvec3& corner : {-x - z, z - x, x - z, x + z}) {
      add_point(*mesh.mutable_vertices(), corner);
    }
    for (const std::uint32_t index : {0, 1, 2, 2, 1, 3}) mesh.add_indices(index);
    return mesh;
  }

  static bool is_flat(const pb::Shape::Mesh& mesh) {
    try {
      physics::Shape::hull({mesh.vertices().data(), mesh.vertices().data() + mesh.vertices_size()});
      return false;
    } catch (const physics::ShapeError&) {
      return true;
    }
  }

  void thicken(pb::Shape::Mesh& mesh) const {
    constexpr float kThickness = 0.01F;
    note("a loose body or a trigger needs a volume, so a flat one is made 1 cm thick");
    const auto vertex = [&](std::size_t i) { return glm::make_vec3(&mesh.vertices()[3 * i]); };
    Vec3 normal{0};
    for (int i = 0; i < mesh.indices_size(); i += 3) {
      const Vec3 first = vertex(mesh.indices(i));
      const Vec3 area =
          glm::cross(vertex(mesh.indices(i + 1)) - first, vertex(mesh.indices(i + 2)) - first);
      if (glm::length(area) > glm::length(normal)) normal = area;
    }
    if (normal == Vec3{0}) throw InputError("its triangles have no area");
    Floats points;
    for (int i = 0; i < mesh.vertices_size() / 3; ++i) {
      for (const float side : {-0.5F, 0.5F}) {
        add_point(points, vertex(i) + side * kThickness * glm::normalize(normal));
      }
    }
    mesh.mutable_vertices()->Swap(&points);
  }

  const Collider* collider_;
  glm::dmat3 stretch_;
  bool solid_;
  Notes* notes_;
};

}  // namespace

std::optional<pb::Shape> shape_of(const Collider& collider, const glm::dmat3& stretch, bool solid,
                                  gltf::Meshes& meshes, Notes& notes) {
  if (Placement{.stretch = stretch}.is_collapsed()) return std::nullopt;
  const ShapeMaker maker(collider, stretch, solid, notes);
  if (collider.shape) return maker.from_fields();
  pb::Shape::Mesh mesh;
  if (collider.mesh) {
    meshes.add_mesh(*collider.mesh, glm::dmat4(stretch), mesh);
  } else if (collider.tree != nullptr) {
    meshes.add_tree(*collider.tree, glm::dmat4(stretch), mesh);
  } else {
    meshes.add_node(*collider.node, glm::dmat4(stretch), mesh);
  }
  return maker.from_triangles(std::move(mesh));
}

}  // namespace tickwire::level
