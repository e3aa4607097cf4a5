#pragma once

#include <optional>
#include <vector>

#include "physics/collision/separation.hpp"

namespace tickwire::physics {

/// What the narrow phase remembers of a pair from step to step, apart from its manifolds.
struct PairMemory {
  /// How the bodies stood when the manifolds were found.
  struct Stance {
    Vector apart;
    Rotation rotation_a;
    Rotation rotation_b;
  };

  struct Key {
    int part_b = 0;
    int part_a = 0;
    int triangle = 0;

    bool operator==(const Key&) const = default;
  };

  struct Pieces {
    Key key;
    SeparationCache cache;
  };

  void forget() {
    clear_until = 0;
    stance.reset();
    pieces.clear();
  }

  double clear_until = 0;        // They cannot touch before their motion bounds add up to this.
  std::optional<Stance> stance;  // Only a slow pair has one.
  std::vector<Pieces> pieces;    // These needed GJK when they were last near.
};

}  // namespace tickwire::physics
