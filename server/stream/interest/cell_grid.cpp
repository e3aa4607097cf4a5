#include "stream/interest/cell_grid.hpp"

#include <cstdint>

namespace tickwire {
namespace {

// This is a share of the view radius. Wider cells send more that is out of range, and narrower ones
// more parts.
constexpr float kFirstWidth = 2.F / 3;

// These are shares of a cell's width.
constexpr float kStraying = 1.F / 16;
constexpr float kPadding = 1.F / 32;

constexpr int kTopLevel = 30;
constexpr float kLargestIndex = 1 << 30;

// A body may reach so many widths from its middle. Most bodies are of level 0, whose regions are
// kept tight.
float largest_reach(int level) { return level == 0 ? 0.25F : 1; }

}  // namespace

std::size_t Cell::Hash::operator()(const Cell& cell) const {
  std::uint64_t hash = cell.level;
  for (int axis = 0; axis < 3; ++axis) {
    hash = (hash ^ static_cast<std::uint32_t>(cell.index[axis])) * 0x9E3779B97F4A7C15;
  }
  return hash;
}

CellGrid::CellGrid(float view_radius) : first_width_(view_radius * kFirstWidth) {}

float CellGrid::width(int level) const { return first_width_ * static_cast<float>(1 << level); }

int CellGrid::level_for(const Box& shape) const {
  const float reach = glm::distance(shape.min, shape.max) / 2;
  int level = 0;
  while (level < kTopLevel && reach > largest_reach(level) * width(level)) ++level;
  return level;
}

// The origin is in the middle of a cell, so that a floor at height 0 is not a border.
Cell CellGrid::cell_at(int level, Vec3 point) const {
  const Vec3 index = glm::floor(point / width(level) + 0.5F);
  return {level, glm::clamp(index, -kLargestIndex, kLargestIndex)};
}

bool CellGrid::keeps(const Cell& cell, Vec3 middle) const {
  const Vec3 offset = glm::abs(middle / width(cell.level) - Vec3(cell.index));
  return glm::all(glm::lessThanEqual(offset, Vec3(0.5F + kStraying)));
}

float CellGrid::padding(int level) const { return kPadding * width(level); }

float CellGrid::overhang(int level) const {
  return (largest_reach(level) + kStraying + kPadding) * width(level);
}

}  // namespace tickwire
