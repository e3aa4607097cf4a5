#pragma once

#include <span>
#include <vector>

#include "physics/geometry/quad.hpp"

namespace tickwire::physics {

/// Finds which of some points around the origin lies farthest in a direction. Directions fall into
/// 24 cells, by their signs and their longest coordinate, and each cell lists only the points that
/// can win there.
class SupportMap {
 public:
  SupportMap() = default;
  explicit SupportMap(std::span<const Vector> points);

  [[nodiscard]] int farthest(Quad direction) const {
    const Pack* pack = packs_.data();
    if (cell_stride_ > 0) pack += cell_of(direction) * cell_stride_;
    Quad most = pack->points.dot(direction);
    QuadMask best = pack->indices;
    for (int left = packs_in_cell_ - 1; left > 0; --left) {
      const Quad heights = (++pack)->points.dot(direction);
      best = heights > most ? pack->indices : best;
      most = greater(heights, most);
    }
    return best[place_of_greatest(most)];
  }

 private:
  struct Pack {
    Quad3 points;
    QuadMask indices;
  };

  static std::ptrdiff_t cell_of(Quad direction) {
    const Quad size = magnitude(direction);
    // The bits say whether Y exceeds X, Z exceeds Y and X exceeds Z. The constant holds, two bits
    // for each case, the longest axis.
    const unsigned order = lanes_of(cycled(size) > size) & 7;
    const unsigned axis = (0b00'00'01'00'10'10'01'00U >> (2 * order)) & 3;
    return 8 * axis + (lanes_of(direction < 0) & 7);
  }

  std::vector<Pack> packs_;
  int packs_in_cell_ = 0;
  int cell_stride_ = 0;  // It is zero where the points are too few to be worth dividing.
};

}  // namespace tickwire::physics
