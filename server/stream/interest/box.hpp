#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "common/body_state.hpp"

namespace tickwire {

namespace pb {
class Shape;
}

/// An axis-aligned bounding box.
struct Box {
  Vec3 min{0};
  Vec3 max{0};

  [[nodiscard]] Vec3 centre() const { return (min + max) / 2.F; }
  [[nodiscard]] Box padded(float by) const { return {min - by, max + by}; }
  [[nodiscard]] Box with(const Box& other) const {
    return {glm::min(min, other.min), glm::max(max, other.max)};
  }
  [[nodiscard]] bool holds(const Box& other) const {
    return glm::min(min, other.min) == min && glm::max(max, other.max) == max;
  }
  [[nodiscard]] bool is_within(float distance, Vec3 point) const {
    const Vec3 gap = point - glm::clamp(point, min, max);
    return glm::dot(gap, gap) <= distance * distance;
  }
  /// Returns a box that holds this one when it is turned and moved.
  [[nodiscard]] Box at(Vec3 position, Quat rotation) const;
};

/// The result is in the shape's own frame.
Box box_around(const pb::Shape& shape);

}  // namespace tickwire
