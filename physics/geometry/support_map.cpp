#include "physics/geometry/support_map.hpp"

#include <numeric>

namespace tickwire::physics {
namespace {

/// The points that no champion beats at all four corners of a cell, and so throughout it. The
/// champions are those that win on a grid of its directions.
std::vector<int> contenders_in(int cell, std::span<const Vector> points) {
  const auto direction = [&](float second, float third) {
    Quad way{1, second, third, 0};
    for (int turns = (3 - cell / 8) % 3; turns > 0; --turns) way = cycled(way);
    return (QuadMask{1, 2, 4, 0} & cell) != 0 ? -way : way;
  };
  const Quad3 corners =
      Quad3::of(direction(0, 0), direction(0, 1), direction(1, 0), direction(1, 1));
  std::vector<Quad3> champions;
  for (const float second : {0.F, 0.33F, 0.67F, 1.F}) {
    for (const float third : {0.F, 0.33F, 0.67F, 1.F}) {
      const Quad way = direction(second, third);
      champions.push_back(Quad3::of(quad(*std::ranges::max_element(
          points, {}, [&](const Vector& point) { return dot(quad(point), way); }))));
    }
  }

  std::vector<int> contenders;
  for (int index = 0; index < std::ssize(points); ++index) {
    const Quad heights = corners.dot(quad(points[index]));
    const auto beats = [&](const Quad3& champion) {
      const Quad theirs = corners.dot(champion);
      return lanes_of(theirs >= heights) == 15 && lanes_of(theirs > heights) != 0;
    };
    if (std::ranges::none_of(champions, beats)) contenders.push_back(index);
  }
  return contenders;
}

}  // namespace

SupportMap::SupportMap(std::span<const Vector> points) {
  constexpr std::size_t kFewPoints = 12;
  std::vector<std::vector<int>> cells;
  if (points.size() <= kFewPoints) {
    cells.emplace_back(points.size());
    std::iota(cells[0].begin(), cells[0].end(), 0);
  } else {
    for (int cell = 0; cell < 24; ++cell) cells.push_back(contenders_in(cell, points));
  }

  for (const std::vector<int>& cell : cells) {
    packs_in_cell_ = std::max(packs_in_cell_, static_cast<int>(cell.size() + 3) / 4);
  }
  cell_stride_ = cells.size() > 1 ? packs_in_cell_ : 0;
  for (const std::vector<int>& cell : cells) {
    for (int place = 0; place < 4 * packs_in_cell_; ++place) {
      if (place % 4 == 0) packs_.emplace_back();
      const int index = cell[place % cell.size()];
      packs_.back().points.set(place % 4, quad(points[index]));
      packs_.back().indices[place % 4] = index;
    }
  }
}

}  // namespace tickwire::physics
