#include "physics/collision/box_tree.hpp"

#include <new>
#include <utility>

namespace tickwire::physics {
namespace {

btDbvtVolume volume_of(const Bounds& box) { return btDbvtVolume::FromMM(box.min, box.max); }
Bounds box_of(const btDbvtNode& node) { return {node.volume.Mins(), node.volume.Maxs()}; }

void fit_to_children(btDbvtNode& branch) {
  branch.volume = volume_of(box_of(*branch.childs[0]).merged(box_of(*branch.childs[1])));
}

/// Bullet frees its nodes with its own allocator.
btDbvtNode* new_node() { return new (btAlignedAlloc(sizeof(btDbvtNode), 16)) btDbvtNode(); }

int count_below(const btDbvtNode& node, const Bounds& box, int enough) {
  if (enough <= 0 || !box_of(node).overlaps(box)) return 0;
  if (node.isleaf()) return 1;
  const int first = count_below(*node.childs[0], box, enough);
  return first + count_below(*node.childs[1], box, enough - first);
}

}  // namespace

BoxTree::Beam::Beam(const Bounds& box, const Vector& travel)
    : whole(box.swept(travel)), low(quad(box.min)), high(quad(box.max)) {
  // A little slack covers the rounding of a beam that only grazes a box.
  constexpr float kSlack = 1e-6F;
  const QuadMask moves = quad(travel.absolute()) > 1e-20F;
  rate = moves ? 1 / quad(travel) : Quad{};
  slack = moves ? Quad{} + kSlack : Quad{} + kUnlimited;
}

int BoxTree::count_at(const Vector& point, int enough) const {
  return tree_.m_root == nullptr ? 0 : count_below(*tree_.m_root, {point, point}, enough);
}

void BoxTree::begin_changes(int count) {
  // Refitting is quicker, but lets a lone wanderer stretch its branches across a sleeping world.
  constexpr int kLeavesPerBulkChange = 16;
  constexpr int kRefitsPerLeaf = 2;
  is_bulk_change_ = count * kLeavesPerBulkChange > tree_.m_leaves;
  changes_since_rebuild_ += count;
  rebuilds_ = count > 0 && (2 * count > tree_.m_leaves ||
                            changes_since_rebuild_ > kRefitsPerLeaf * tree_.m_leaves);
}

btDbvtNode* BoxTree::add(Body& body, const Bounds& box) {
  if (!rebuilds_) {
    changes_since_rebuild_ +=
        3;  // Bullet's insertions do not balance the tree, so they count more.
    return tree_.insert(volume_of(box), &body);
  }
  btDbvtNode* leaf = new_node();
  leaf->volume = volume_of(box);
  leaf->data = &body;
  ++tree_.m_leaves;
  take_apart(leaf);
  return leaf;
}

void BoxTree::move(btDbvtNode* leaf, const Bounds& box) {
  btDbvtVolume volume = volume_of(box);
  if (!rebuilds_ && !(is_bulk_change_ && box.overlaps(box_of(*leaf)))) {
    return tree_.update(leaf, volume);
  }
  leaf->volume = volume;
  if (rebuilds_) return;
  for (btDbvtNode* branch = leaf->parent; branch != nullptr; branch = branch->parent) {
    const Bounds before = box_of(*branch);
    fit_to_children(*branch);
    if (before.contains(box_of(*branch))) break;
  }
}

void BoxTree::end_changes() {
  if (!std::exchange(rebuilds_, false)) return;
  changes_since_rebuild_ = 0;
  if (tree_.m_root != nullptr) take_apart(tree_.m_root);
  if (leaves_.empty()) return;
  tree_.m_root = build(leaves_);
  tree_.m_root->parent = nullptr;
  leaves_.clear();
}

void BoxTree::take_apart(btDbvtNode* node) {
  for (; node->isinternal(); node = node->childs[1]) {
    branches_.push_back(node);
    take_apart(node->childs[0]);
  }
  leaves_.push_back({node->volume.Mins() + node->volume.Maxs(), node});
}

/// Splits at the middle of the longest side, or in half where that would be lopsided.
btDbvtNode* BoxTree::build(std::span<Leaf> leaves) {
  if (leaves.size() == 1) return leaves[0].node;
  Bounds middles;
  for (const Leaf& leaf : leaves) middles = middles.merged({leaf.middle, leaf.middle});
  const int axis = middles.half().maxAxis();
  const float pivot = middles.centre()[axis];
  std::size_t split = 0;
  for (Leaf& leaf : leaves) {  // It has no branch, since the test goes either way at random.
    const bool is_low = leaf.middle[axis] < pivot;
    std::swap(leaf, leaves[split]);
    split += static_cast<std::size_t>(is_low);
  }
  if (8 * std::min(split, leaves.size() - split) < leaves.size()) {
    split = leaves.size() / 2;
    std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(split), {},
                             [&](const Leaf& leaf) { return leaf.middle[axis]; });
  }

  if (branches_.empty()) branches_.push_back(new_node());
  btDbvtNode* branch = branches_.back();
  branches_.pop_back();
  branch->childs[0] = build(leaves.first(split));
  branch->childs[1] = build(leaves.subspan(split));
  branch->childs[0]->parent = branch->childs[1]->parent = branch;
  fit_to_children(*branch);
  return branch;
}

}  // namespace tickwire::physics
