#pragma once

#include <optional>
#include <span>
#include <vector>

#include "physics/collision/space.hpp"

// None of these changes what later steps do.
namespace tickwire::physics {

using Accepts = std::function<bool(const Body&)>;

struct Nearness {
  Vector point;
  Vector normal;  // Out of the body that is near.
  float gap;
  bool is_face;  // The point lies on a flat side, and not on an edge or a curve.
};

struct Displaced {
  BodyId id;
  const Body* body;
  Pose pose;
};

inline bool passes(const QueryFilter& filter, const Body& body) {
  return (body.properties.layer & filter.mask) != 0 && body.id != filter.ignore &&
         (filter.triggers || !body.properties.trigger);
}

/// Returns the first hit on each body, nearest first. `displaced` is sorted by id, here and below.
std::vector<Hit> find_ray_hits(Space& space, const Vector& from, const Vector& travel,
                               const QueryFilter& filter, std::span<const Displaced> displaced);
std::optional<Hit> cast_ray(Space& space, const Vector& from, const Vector& travel,
                            const QueryFilter& filter, std::span<const Displaced> displaced = {});
std::optional<Hit> cast_shape(Space& space, const Collider& collider, const Frame& from,
                              const Vector& travel, const QueryFilter& filter);
std::optional<Hit> cast_ray(Space& space, const Vector& from, const Vector& travel,
                            const QueryFilter& filter, const Accepts& accepts);
std::optional<Hit> cast_ray(const Body& body, const Vector& from, const Vector& travel);
std::optional<Hit> cast_shape(Space& space, const Collider& collider, const Frame& from,
                              const Vector& travel, const Accepts& accepts);
/// Visits each piece whose gap to the collider is less than `reach`.
void visit_near(Space& space, const Collider& collider, const Frame& frame, float reach,
                const Accepts& accepts,
                const std::function<void(const Body&, const Nearness&)>& visit);
std::vector<BodyId> find_overlaps(Space& space, const Collider& collider, const Frame& frame,
                                  const QueryFilter& filter);
/// Appends those of a dynamic body. Of two dynamic bodies, only the younger reports their pair.
void find_penetrations(Space& space, const Body& body, float depth,
                       std::vector<Penetration>& found);

}  // namespace tickwire::physics
