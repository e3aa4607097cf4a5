#pragma once

#include <span>
#include <vector>

#include "physics/geometry/tree_walk.hpp"
#include "physics/world/body.hpp"

namespace tickwire::physics {

/// One of Bullet's dynamic bounding volume trees, with a body at each leaf. A few changes reinsert
/// their leaves. Many at once only refit the tree, which is rebuilt when it has grown slack.
class BoxTree {
 public:
  /// Announces how many leaves are about to be added or moved. `end_changes` follows them.
  void begin_changes(int count);
  btDbvtNode* add(Body& body, const Bounds& box);
  void move(btDbvtNode* leaf, const Bounds& box);
  void end_changes();
  void remove(btDbvtNode* leaf) { tree_.remove(leaf); }

  /// Calls `visitor(body)` for each leaf that overlaps a box, in no order that may be relied on.
  template <typename Visitor>
  void visit(const Bounds& box, const Visitor& visitor) const {
    visit_leaves(tree_.m_root, box, [&](const btDbvtNode& leaf) { visitor(body_of(leaf)); });
  }
  /// As `visit`, for a box that travels.
  template <typename Visitor>
  void visit(const Bounds& box, const Vector& travel, const Visitor& visitor) const {
    if (tree_.m_root != nullptr) visit_along(*tree_.m_root, Beam(box, travel), visitor);
  }
  /// Counts the leaves that hold a point, and stops at `enough`.
  [[nodiscard]] int count_at(const Vector& point, int enough) const;

 private:
  /// A travelling box, prepared for the slab test.
  struct Beam {
    Beam(const Bounds& box, const Vector& travel);
    [[nodiscard]] bool meets(const btDbvtVolume& volume) const {
      const Quad first = (quad(volume.Mins()) - high) * rate;
      const Quad second = (quad(volume.Maxs()) - low) * rate;
      const Quad entries = first < second ? first : second;
      const Quad exits = (first < second ? second : first) + slack;
      return whole.overlaps({volume.Mins(), volume.Maxs()}) &&
             std::max({entries[0], entries[1], entries[2]}) <=
                 std::min({exits[0], exits[1], exits[2]});
    }

    Bounds whole;
    Quad low;
    Quad high;
    Quad rate;   // It is the inverse of the travel, or zero along an axis without any.
    Quad slack;  // It is infinite along such an axis, which `whole` alone decides.
  };

  struct Leaf {
    Vector middle;  // It is twice the centre of the box.
    btDbvtNode* node;
  };

  static Body& body_of(const btDbvtNode& leaf) { return *static_cast<Body*>(leaf.data); }
  template <typename Visitor>
  static void visit_along(const btDbvtNode& node, const Beam& beam, const Visitor& visitor) {
    if (!beam.meets(node.volume)) return;
    if (node.isleaf()) return visitor(body_of(node));
    for (const btDbvtNode* child : node.childs) visit_along(*child, beam, visitor);
  }
  void take_apart(btDbvtNode* node);
  btDbvtNode* build(std::span<Leaf> leaves);

  btDbvt tree_;
  bool is_bulk_change_ = false;
  bool rebuilds_ = false;
  int changes_since_rebuild_ = 0;
  std::vector<Leaf> leaves_;  // These two hold the nodes during a rebuild.
  std::vector<btDbvtNode*> branches_;
};

}  // namespace tickwire::physics
