#pragma once

#include <vector>

#include "physics/collision/pair.hpp"
#include "physics/collision/sweep.hpp"
#include "physics/world/filtered_list.hpp"

namespace tickwire::physics {

/// Finds the manifolds of a pair: where its bodies touch, or will as they go on moving.
class NarrowPhase {
 public:
  explicit NarrowPhase(float step_seconds) : step_seconds_(step_seconds) {}

  void update(std::span<Pair* const> pairs);

 private:
  /// The plane of a triangle that lies ahead.
  struct Ramp {
    Vector normal;
    Vector centre;  // Of the triangle, like an arm on a.
    ContactPoint point;
  };

  /// The contact of one piece with another.
  struct Patch {
    enum class Kind : std::uint8_t {
      kPlain,
      kFloor,  // A triangle's face, above which it holds the whole piece.
      kEdge,   // A triangle's edge or corner, which may lie within a smooth surface.
    };

    Manifold manifold;
    Kind kind = Kind::kPlain;
    const Convex* piece = nullptr;  // Of body b.
    int ramp = -1;                  // Its place among the ramps, for an edge that lies ahead.
  };

  void update(Pair& pair);
  Patch patch_at(const Traveller& a, const Traveller& b, float time, const Separation& separation,
                 float reach);
  static std::optional<Ramp> ramp_of(const Traveller& a, const Traveller& b, const Vector& arm_a);
  /// Returns a gap that the pieces have at least.
  float add_patch(const Pair& pair, const Traveller& a, const Traveller& b, float margin);
  void drop_hidden_edges(float slop);
  void merge_patches(float slop);

  float step_seconds_;
  std::array<FilteredList<Pair*>, Pair::kKinds> by_kind_;
  PieceMatcher matcher_;
  std::vector<Patch> patches_;
  std::vector<std::optional<Ramp>> ramps_;
  std::vector<Manifold> fresh_;
  std::vector<ContactPoint> points_;
};

}  // namespace tickwire::physics
