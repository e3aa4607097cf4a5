#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

namespace tickwire::physics {

/// Visits the leaves of one of Bullet's box trees that overlap a volume. Unlike Bullet's own
/// walks it inlines its visitor and needs no stack on the heap.
template <typename Visitor>
void visit_leaves(const btDbvtNode* node, const btDbvtVolume& volume, const Visitor& visit) {
  while (node != nullptr && Intersect(node->volume, volume)) {
    if (node->isleaf()) return visit(*node);
    visit_leaves(node->childs[0], volume, visit);
    node = node->childs[1];
  }
}

}  // namespace tickwire::physics
