#pragma once

#include "physics/geometry/convex.hpp"

namespace tickwire::physics {

/// The part of a solid piece that lies behind a plane. Each field is divided by the piece's volume.
struct PlaneCut {
  float share = 0;
  Vector moment = zero();  // It is the share times that part's centre.
  float area = 0;          // The plane cuts a face of this area.
};

float volume_of(const Convex& convex);

/// Keeps the points, in the piece's frame, that lie less than `offset` along `normal`. It is exact
/// for spheres, boxes and hulls, and within 1% of the whole for capsules and cylinders.
PlaneCut cut_by_plane(const Convex& convex, const Vector& normal, float offset);

}  // namespace tickwire::physics
