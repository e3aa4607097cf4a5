#include "physics/collision/blast.hpp"

#include <map>

#include "physics/collision/queries.hpp"

namespace tickwire::physics {
namespace {

/// A wall this near to an explosion is the surface that it went off on, and shelters nothing on its
/// own side.
constexpr float kBlastClearance = 0.01F;

/// They are the middle of the body, and a point well toward each of its six sides.
std::array<Vector, 7> points_in(const Body& body) {
  constexpr float kOutward = 0.7F;
  const Bounds box = body.collider().bounds(Frame::getIdentity());
  const Vector& middle = body.collider().distribution.centre;
  std::array<Vector, 7> points{middle, middle, middle, middle, middle, middle, middle};
  for (int axis = 0; axis < 3; ++axis) {
    points[2 * axis][axis] = std::lerp(middle[axis], box.min[axis], kOutward);
    points[2 * axis + 1][axis] = std::lerp(middle[axis], box.max[axis], kOutward);
  }
  for (Vector& point : points) point = body.frame() * point;
  return points;
}

bool is_sheltered(Space& space, const Body& body, const Vector& point, const Vector& source) {
  const float distance = point.distance(source);
  if (distance <= kBlastClearance) return false;
  const auto is_wall = [&](const Body& other) {
    return !other.is_dynamic() && (other.properties.mask & body.properties.layer) != 0 &&
           (body.properties.mask & other.properties.layer) != 0;
  };
  return cast_ray(space, point, (source - point) * (1 - kBlastClearance / distance), {}, is_wall)
      .has_value();
}

/// The push acts among the points that are exposed, and most on the nearest. So a plank that is
/// caught by one end spins, and a ball does not.
std::optional<Blast> blast_on(Space& space, const Body& body, const Explosion& explosion,
                              float distance) {
  const Vector source = to_bullet(explosion.position);
  const std::array points = points_in(body);
  float exposed = 0;
  float weights = 0;
  Vector way = zero();
  for (const Vector& point : points) {
    if (!explosion.through_walls && is_sheltered(space, body, point, source)) continue;
    const float weight = 1 / (point.distance2(source) + squared(body.collider().radius));
    ++exposed;
    weights += weight;
    way += (point - source) * weight;
  }
  if (exposed == 0) return std::nullopt;
  way /= weights;
  const bool is_at_source = way.length() < slop_for(body.collider().radius);
  const Vector direction = is_at_source ? Vector(0, 1, 0) : way.normalized();
  return Blast{{body.id, to_glm(source + way), to_glm(zero() - direction), distance},
               (1 - distance / explosion.radius) * exposed / static_cast<float>(points.size())};
}

}  // namespace

std::vector<Blast> find_blasts(BodyGraph& graph, Space& space, const Explosion& explosion,
                               const QueryFilter& filter) {
  constexpr float kSpark = 1e-4F;
  static const Shape kSparkShape = Shape::sphere(kSpark);
  std::map<BodyId, float> distances;
  visit_near(
      space, kSparkShape.collider(), to_bullet(Pose{explosion.position}), explosion.radius - kSpark,
      [&](const Body& body) { return body.is_dynamic() && passes(filter, body); },
      [&](const Body& body, const Nearness& near) {
        float& least = distances.try_emplace(body.id, kFar).first->second;
        least = std::clamp(near.gap + kSpark, 0.F, least);
      });
  std::vector<Blast> blasts;
  for (const auto& [id, distance] : distances) {
    if (const auto blast = blast_on(space, graph.body(id), explosion, distance)) {
      blasts.push_back(*blast);
    }
  }
  return blasts;
}

}  // namespace tickwire::physics
