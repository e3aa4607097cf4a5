#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include "physics/geometry/math.hpp"

namespace tickwire::physics {

/// Visits the leaves of one of Bullet's box trees that overlap a box. Unlike Bullet's own
/// walks it inlines its visitor and needs no stack on the heap.
template <typename Visitor>
void visit_leaves(const btDbvtNode* node, const Bounds& box, const Visitor& visit) {
  while (node != nullptr && box.overlaps({node->volume.Mins(), node->volume.Maxs()})) {
    if (node->isleaf()) return visit(*node);
    visit_leaves(node->childs[0], box, visit);
    node = node->childs[1];
  }
}

}  // namespace tickwire::physics
