#include "physics/geometry/surface.hpp"

#include <vector>

#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/CollisionShapes/btTriangleIndexVertexArray.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

namespace tickwire::physics {
namespace {

class Mesh final : public Surface {
 public:
  Mesh(std::span<const float> vertices, std::span<const std::uint32_t> indices)
      : vertices_(vertices.begin(), vertices.end()),
        indices_(indices.begin(), indices.end()),
        triangles_(static_cast<int>(indices.size() / 3), indices_.data(), 3 * sizeof(int),
                   static_cast<int>(vertices.size() / 3), vertices_.data(), 3 * sizeof(float)) {
    for (const std::size_t index : indices) {
      const Vector vertex(vertices[3 * index], vertices[3 * index + 1], vertices[3 * index + 2]);
      bounds_ = bounds_.merged({vertex, vertex});
    }
    triangles_.setPremadeAabb(bounds_.min, bounds_.max);  // Saves Bullet six passes.
    shape_ = std::make_unique<btBvhTriangleMeshShape>(&triangles_, /*quantized=*/true);
  }

  btCollisionShape& shape() override { return *shape_; }

  void visit(const Bounds& box, const Vector& travel, btTriangleCallback& visitor) override {
    const Vector half = box.half();
    if (travel.length2() > half.length2()) {
      shape_->performConvexcast(&visitor, box.centre(), box.centre() + travel, -half, half);
    } else {
      const Bounds swept = box.swept(travel);
      shape_->processAllTriangles(&visitor, swept.min, swept.max);
    }
  }

 private:
  std::vector<float> vertices_;
  std::vector<int> indices_;
  btTriangleIndexVertexArray triangles_;
  std::unique_ptr<btBvhTriangleMeshShape> shape_;
};

/// Passes on the triangles that the previous stretch of a journey did not.
struct StretchFilter final : btTriangleCallback {
  explicit StretchFilter(btTriangleCallback& next) : visitor(next) {}

  void processTriangle(btVector3* corners, int part, int index) override {
    const Bounds triangle{lesser(lesser(corners[0], corners[1]), corners[2]),
                          greater(greater(corners[0], corners[1]), corners[2])};
    if (triangle.overlaps(stretch) && !triangle.overlaps(previous)) {
      visitor.processTriangle(corners, part, index);
    }
  }

  btTriangleCallback& visitor;
  Bounds stretch;
  Bounds previous;
};

/// The highest point of each square block of a heightfield's cells.
class Skyline {
 public:
  static constexpr int kCells = 8;  // Along a block.

  Skyline(int columns, int rows, std::span<const float> heights)
      : columns_(columns / kCells + 1),
        rows_(rows / kCells + 1),
        tops_(static_cast<std::size_t>(columns_) * rows_, -BT_LARGE_FLOAT) {
    for (int index = 0; const float height : heights) {
      float& top = tops_[index / columns / kCells * columns_ + index % columns / kCells];
      top = std::max(top, height);
      ++index;
    }
  }

  /// Whether all the cells that a box covers lie below it. Its X and Z count cells from the corner.
  [[nodiscard]] bool lies_below(const Vector& min, const Vector& max) const {
    const auto block = [](float cell, int count) {
      return static_cast<int>(std::clamp(cell / kCells, 0.F, static_cast<float>(count - 1)));
    };
    for (int row = block(min.z() - 1, rows_); row <= block(max.z() + 1, rows_); ++row) {
      for (int i = block(min.x() - 1, columns_); i <= block(max.x() + 1, columns_); ++i) {
        if (tops_[row * columns_ + i] >= min.y()) return false;
      }
    }
    return true;
  }

 private:
  int columns_;
  int rows_;
  std::vector<float> tops_;
};

class Heightfield final : public Surface {
 public:
  Heightfield(int columns, int rows, std::span<const float> heights, float spacing)
      : heights_(heights.begin(), heights.end()),
        spacing_(spacing),
        skyline_(columns, rows, heights) {
    const auto [low, high] = std::ranges::minmax(heights);
    const float width = static_cast<float>(columns - 1) * spacing / 2;
    const float depth = static_cast<float>(rows - 1) * spacing / 2;
    bounds_ = {{-width, low, -depth}, {width, high, depth}};
    const float range = std::max(-low, high);  // Bullet centres its heights on their range.
    shape_ = std::make_unique<btHeightfieldTerrainShape>(columns, rows, heights_.data(), -range,
                                                         range, /*upAxis=*/1, /*flip=*/false);
    shape_->setLocalScaling({spacing, 1, spacing});
  }

  btCollisionShape& shape() override { return *shape_; }

  /// Goes a few cells at a time, so that a long diagonal does not visit its whole square.
  void visit(const Bounds& box, const Vector& travel, btTriangleCallback& visitor) override {
    const auto [enter, leave] = span_over_field(box, travel);
    const float stride = std::max(2 * spacing_, box.half().length());
    const float distance = std::hypot(travel.x(), travel.z()) * (leave - enter);
    const int stretches = leave < enter ? 0 : 1 + static_cast<int>(distance / stride);
    StretchFilter filter(visitor);
    for (int i = 0; i < stretches; ++i) {
      const float share = (leave - enter) / static_cast<float>(stretches);
      filter.previous = filter.stretch;
      filter.stretch = box.moved(travel * (enter + share * static_cast<float>(i)))
                           .swept(travel * share)
                           .grown(1e-3F * spacing_);
      if (!filter.stretch.overlaps(bounds_) || passes_over(filter.stretch)) continue;
      shape_->processAllTriangles(&filter, filter.stretch.min, filter.stretch.max);
    }
  }

 private:
  [[nodiscard]] bool passes_over(const Bounds& box) const {
    const Vector corner(bounds_.min.x(), 0, bounds_.min.z());
    const Vector per_metre(1 / spacing_, 1, 1 / spacing_);
    return skyline_.lies_below((box.min - corner) * per_metre, (box.max - corner) * per_metre);
  }

  [[nodiscard]] std::pair<float, float> span_over_field(const Bounds& box,
                                                        const Vector& travel) const {
    float enter = 0;
    float leave = 1;
    for (const int axis : {0, 2}) {
      if (travel[axis] == 0) continue;
      const float first = (bounds_.min[axis] - box.max[axis]) / travel[axis];
      const float second = (bounds_.max[axis] - box.min[axis]) / travel[axis];
      enter = std::max(enter, std::min(first, second));
      leave = std::min(leave, std::max(first, second));
    }
    return {enter, leave};
  }

  std::vector<float> heights_;
  float spacing_;
  Skyline skyline_;
  std::unique_ptr<btHeightfieldTerrainShape> shape_;
};

struct FirstHit final : btTriangleRaycastCallback {
  using btTriangleRaycastCallback::btTriangleRaycastCallback;

  btScalar reportHit(const btVector3& normal, btScalar time, int /*part*/, int /*index*/) override {
    hit = {time, normal};
    return time;
  }

  std::optional<Surface::RayHit> hit;
};

}  // namespace

std::optional<Surface::RayHit> Surface::cast_ray(const Vector& from, const Vector& travel,
                                                 float horizon) {
  FirstHit first(from, from + travel);
  first.m_hitFraction = horizon;
  // Bullet's walks never stop early, so a long ray goes in stretches that double.
  const float shortest = bounds_.half().length() / 16 / std::max(travel.length(), 1e-6F);
  for (float start = 0; start < first.m_hitFraction;) {
    const float end = std::min(start + std::max(start, shortest), horizon);
    const Vector point = from + travel * start;
    visit({point, point}, travel * (end - start), first);
    start = end;
  }
  return first.hit;
}

std::unique_ptr<Surface> Surface::mesh(std::span<const float> vertices,
                                       std::span<const std::uint32_t> indices) {
  return std::make_unique<Mesh>(vertices, indices);
}

std::unique_ptr<Surface> Surface::heightfield(int columns, int rows, std::span<const float> heights,
                                              float spacing) {
  return std::make_unique<Heightfield>(columns, rows, heights, spacing);
}

}  // namespace tickwire::physics
