#include <vector>

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>

#include "physics/geometry/tree_surface.hpp"

namespace tickwire::physics {
namespace {

/// The samples of a heightfield. Columns run along X and rows along Z.
struct HeightGrid {
  [[nodiscard]] float height(int column, int row) const {
    return heights[std::min(row, rows - 1) * columns + std::min(column, columns - 1)];
  }
  [[nodiscard]] Quad x_of(QuadMask column) const { return place(column, columns); }
  [[nodiscard]] Quad z_of(QuadMask row) const { return place(row, rows); }
  [[nodiscard]] Quad place(QuadMask index, int count) const {
    const auto last = static_cast<float>(count - 1);
    return (lesser(__builtin_convertvector(index, Quad), four(last)) - last / 2) * spacing;
  }
  [[nodiscard]] bool has_cell(int column, int row) const {
    return column < columns - 1 && row < rows - 1 &&
           (holes.empty() || !holes[row * (columns - 1) + column]);
  }

  int columns;
  int rows;
  float spacing;
  std::vector<float> heights;
  std::vector<bool> holes;  // It is empty if there are none.
};

/// Bullet's heightfield, less the cells that are holes.
class HoledTerrain final : public btHeightfieldTerrainShape {
 public:
  /// Bullet centres the heights on the middle of their range, so that is given as symmetric.
  HoledTerrain(const HeightGrid& grid, float range)
      : btHeightfieldTerrainShape(grid.columns, grid.rows, grid.heights.data(), -range, range,
                                  /*upAxis=*/1, /*flip=*/false),
        grid_(grid) {
    btHeightfieldTerrainShape::setLocalScaling({grid.spacing, 1, grid.spacing});
  }

  void processAllTriangles(btTriangleCallback* callback, const btVector3& min,
                           const btVector3& max) const override {
    Filter filter(grid_, *callback);
    btHeightfieldTerrainShape::processAllTriangles(&filter, min, max);
  }

 private:
  struct Filter final : btTriangleCallback {
    Filter(const HeightGrid& cells, btTriangleCallback& callback) : grid(cells), next(callback) {}

    void processTriangle(btVector3* corners, int part, int index) override {
      const Vector middle = (corners[0] + corners[1] + corners[2]) / (3 * grid.spacing);
      const auto cell = [](float at, int count) {
        return static_cast<int>(at + static_cast<float>(count - 1) / 2);
      };
      if (grid.has_cell(cell(middle.x(), grid.columns), cell(middle.z(), grid.rows)))
        next.processTriangle(corners, part, index);
    }

    const HeightGrid& grid;
    btTriangleCallback& next;
  };

  const HeightGrid& grid_;
};

/// A quadtree of square blocks of cells, which stores only the range of each block's heights.
class Heightfield final : public TreeSurface<Heightfield> {
 public:
  /// A block is `1 << level` cells wide, and counts its column and row in such blocks.
  struct Branch {
    int level;
    int column;
    int row;
    bool is_flat;  // It is level and whole, so two triangles serve for all of its own.
  };

  explicit Heightfield(HeightGrid grid) : grid_(std::move(grid)) {
    const auto [low, high] = std::ranges::minmax(grid_.heights);
    const float width = static_cast<float>(grid_.columns - 1) * grid_.spacing / 2;
    const float depth = static_cast<float>(grid_.rows - 1) * grid_.spacing / 2;
    bounds_ = {{-width, low, -depth}, {width, high, depth}};
    shape_ = std::make_unique<HoledTerrain>(grid_, std::max(-low, high));
    do {
      add_level();
    } while (levels_.back().nodes.size() > 1);
  }

  btCollisionShape& shape() override { return *shape_; }
  [[nodiscard]] const Heightfield& tree() const { return *this; }

  [[nodiscard]] Branch root() const { return {static_cast<int>(levels_.size()) + 1, 0, 0, false}; }
  [[nodiscard]] static bool is_leaf(const Branch& block) {
    return block.level == 1 || block.is_flat;
  }

  [[nodiscard]] Boxes boxes(const Branch& block) const {
    const Node& node = node_of(block);
    const int width = 1 << (block.level - 1);
    const QuadMask columns = (kRight & width) + 2 * block.column * width;
    const QuadMask rows = (kNear & width) + 2 * block.row * width;
    return {{grid_.x_of(columns), node.low, grid_.z_of(rows)},
            {grid_.x_of(columns + width), node.high, grid_.z_of(rows + width)}};
  }

  [[nodiscard]] Branch child(const Branch& block, int lane) const {
    constexpr int kLargestFlat = 6;  // Larger triangles would cost small bodies their precision.
    const Node& node = node_of(block);
    return {block.level - 1, 2 * block.column + lane % 2, 2 * block.row + lane / 2,
            node.low[lane] == node.high[lane] && block.level - 1 <= kLargestFlat};
  }

  /// A leaf is four cells, or one flat square. Each is cut along the diagonal that Bullet uses.
  template <typename Visitor>
  void unpack(const Branch& leaf, const Visitor& visit) const {
    const int width = leaf.is_flat ? 1 << leaf.level : 1;
    const QuadMask columns = (kRight & 1) + (leaf.column << leaf.level);
    const QuadMask rows = (kNear & 1) + (leaf.row << leaf.level);
    unsigned lanes = 0;
    for (int lane = 0; lane < (leaf.is_flat ? 1 : 4); ++lane) {
      lanes |= static_cast<unsigned>(grid_.has_cell(columns[lane], rows[lane])) << lane;
    }
    const auto corners = [&](int right, int near) {
      const auto height = [&](int lane) {
        return grid_.height(columns[lane] + right, rows[lane] + near);
      };
      return Quad3{grid_.x_of(columns + right), Quad{height(0), height(1), height(2), height(3)},
                   grid_.z_of(rows + near)};
    };
    const Quad3 left_near = corners(0, width);
    const Quad3 right_far = corners(width, 0);
    const QuadMask ids = 2 * (rows * grid_.columns + columns);
    visit(TrianglePack{{corners(0, 0), left_near, right_far}, ids, lanes});
    visit(TrianglePack{{right_far, left_near, corners(width, width)}, ids + 1, lanes});
  }

 private:
  /// These are the ranges of a block's four quarters. A quarter without cells has an empty one.
  struct Node {
    Quad low = four(kFar);
    Quad high = four(-kFar);
  };

  struct Level {
    int columns;
    std::vector<Node> nodes;
  };

  static constexpr QuadMask kRight{0, -1, 0, -1};
  static constexpr QuadMask kNear{0, 0, -1, -1};

  [[nodiscard]] const Node& node_of(const Branch& block) const {
    const Level& level = levels_[block.level - 2];
    return level.nodes[block.row * level.columns + block.column];
  }

  void add_level() {
    const int level = static_cast<int>(levels_.size()) + 2;
    const auto blocks = [](int samples, int of_level) { return ((samples - 2) >> of_level) + 1; };
    Level added{blocks(grid_.columns, level), {}};
    added.nodes.resize(static_cast<std::size_t>(added.columns) * blocks(grid_.rows, level));
    for (int row = 0; row < blocks(grid_.rows, level - 1); ++row) {
      for (int column = 0; column < blocks(grid_.columns, level - 1); ++column) {
        const auto [low, high] = range_of({level - 1, column, row, false});
        Node& node = added.nodes[row / 2 * added.columns + column / 2];
        node.low[row % 2 * 2 + column % 2] = low;
        node.high[row % 2 * 2 + column % 2] = high;
      }
    }
    levels_.push_back(std::move(added));
  }

  [[nodiscard]] std::pair<float, float> range_of(const Branch& block) const {
    if (block.level > 1) {
      return {-greatest_lane(-node_of(block).low)[0], greatest_lane(node_of(block).high)[0]};
    }
    float low = kFar;
    float high = -kFar;
    bool has_hole = false;
    for (int row = 2 * block.row; row <= 2 * block.row + 2; ++row) {
      for (int column = 2 * block.column; column <= 2 * block.column + 2; ++column) {
        low = std::min(low, grid_.height(column, row));
        high = std::max(high, grid_.height(column, row));
        has_hole |=
            !grid_.has_cell(std::min(column, grid_.columns - 2), std::min(row, grid_.rows - 2));
      }
    }
    // A range with some depth keeps a block with a hole from counting as flat.
    return {has_hole ? low - 0.01F : low, high};
  }

  HeightGrid grid_;
  std::unique_ptr<HoledTerrain> shape_;
  std::vector<Level> levels_;  // They start at blocks of four cells by four.
};

}  // namespace

std::unique_ptr<Surface> Surface::heightfield(int columns, int rows, std::span<const float> heights,
                                              float spacing, std::span<const std::uint32_t> holes) {
  HeightGrid grid{columns, rows, spacing, {heights.begin(), heights.end()}, {}};
  if (!holes.empty()) grid.holes.resize(static_cast<std::size_t>(columns - 1) * (rows - 1));
  for (const std::uint32_t cell : holes) grid.holes[cell] = true;
  return std::make_unique<Heightfield>(std::move(grid));
}

}  // namespace tickwire::physics
