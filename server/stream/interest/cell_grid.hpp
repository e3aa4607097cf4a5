#pragma once

#include <cstddef>

#include <glm/vec3.hpp>

#include "stream/interest/box.hpp"

namespace tickwire {

struct Cell {
  int level = 0;
  glm::ivec3 index{0};

  bool operator==(const Cell&) const = default;

  struct Hash {
    std::size_t operator()(const Cell& cell) const;
  };
};

/// Cuts space into cubes to suit a view radius. Each level's are twice as wide as the last's, and
/// a body belongs to the first level whose cells suit its size.
class CellGrid {
 public:
  explicit CellGrid(float view_radius);

  [[nodiscard]] int level_for(const Box& shape) const;
  [[nodiscard]] Cell cell_at(int level, Vec3 point) const;
  /// Whether a body whose middle is here may stay in the cell. It may stray a little, so that one
  /// that trembles on a border does not change sides each tick.
  [[nodiscard]] bool keeps(const Cell& cell, Vec3 middle) const;
  /// Returns what to add around a body, so that a box that holds it need not grow each tick.
  [[nodiscard]] float padding(int level) const;
  /// No padded body sticks out of its cell by more than this.
  [[nodiscard]] float overhang(int level) const;

 private:
  [[nodiscard]] float width(int level) const;

  float first_width_;
};

}  // namespace tickwire
