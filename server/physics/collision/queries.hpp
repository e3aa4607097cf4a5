#pragma once

#include <optional>
#include <span>
#include <vector>

#include "physics/collision/space.hpp"

// None of these changes what later steps do.
namespace tickwire::physics {

struct Displaced {
  BodyId id;
  const Body* body;
  Pose pose;
};

/// `displaced` is sorted by id.
std::optional<Hit> cast_ray(Space& space, const Vector& from, const Vector& travel,
                            const QueryFilter& filter, std::span<const Displaced> displaced = {});
std::optional<Hit> cast_shape(Space& space, const Collider& collider, const Frame& from,
                              const Vector& travel, const QueryFilter& filter);
std::vector<BodyId> find_overlaps(Space& space, const Collider& collider, const Frame& frame,
                                  const QueryFilter& filter);
/// Appends those of a dynamic body. Of two dynamic bodies, only the younger reports their pair.
void find_penetrations(Space& space, const Body& body, float depth,
                       std::vector<Penetration>& found);

}  // namespace tickwire::physics
