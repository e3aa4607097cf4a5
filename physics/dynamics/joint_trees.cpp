#include "physics/dynamics/joint_trees.hpp"

namespace tickwire::physics {
namespace {

/// A shorter tree, such as a ragdoll, does as well by iteration, at half the cost.
constexpr int kLeastHeight = 4;

/// Elimination needs rows that hold for the whole step, which limits, motors and springs do not.
bool can_be_eliminated(const Joint& joint) {
  return joint.driven_coordinates() == 0 && joint.settings.break_force == kUnlimited &&
         joint.settings.break_torque == kUnlimited;
}

int dynamic_place(const Joint& joint) {
  return (joint.a.body->is_dynamic() ? joint.a : joint.b).body->awake_place;
}

}  // namespace

void JointTrees::find(const AwakeBodies& awake, std::span<Joint* const> joints) {
  if (joints.empty()) return;
  nodes_.assign(awake.size(), {});
  for (int index = 0; index < std::ssize(joints); ++index) {
    Joint& joint = *joints[index];
    joint.tree_level = kUnlisted;
    if (!can_be_eliminated(joint)) continue;
    if (!joint.a.body->is_dynamic() || !joint.b.body->is_dynamic()) {
      joint.tree_level = nodes_[dynamic_place(joint)].level++;
      continue;
    }
    for (const Body* end : {joint.a.body, joint.b.body}) {
      ++nodes_[end->awake_place].degree;
      nodes_[end->awake_place].joints_left ^= index;
    }
  }

  leaves_.clear();
  for (int place = 0; place < awake.size(); ++place) {
    if (nodes_[place].degree == 1) leaves_.push_back(place);
  }
  for (std::size_t next = 0; next < leaves_.size(); ++next) {
    Node& leaf = nodes_[leaves_[next]];
    if (leaf.degree == 0) continue;  // It is the root.
    Joint& joint = *joints[leaf.joints_left];
    leaf.degree = 0;
    leaf.parent = joint.other(awake[leaves_[next]]).awake_place;
    Node& parent = nodes_[leaf.parent];
    joint.tree_level = std::max(leaf.level, parent.level);
    parent.level = joint.tree_level + 1;
    parent.height = std::max(parent.height, leaf.height + 1);
    parent.joints_left ^= leaf.joints_left;
    if (--parent.degree == 1) leaves_.push_back(leaf.parent);
  }

  // What hangs on a loop of joints never reaches a root.
  for (auto place = leaves_.rbegin(); place != leaves_.rend(); ++place) {
    Node& node = nodes_[*place];
    node.is_in_long_tree = node.parent == kUnlisted ? node.height >= kLeastHeight
                                                    : nodes_[node.parent].is_in_long_tree;
  }
  for (Joint* joint : joints) {
    if (!nodes_[dynamic_place(*joint)].is_in_long_tree) joint->tree_level = kUnlisted;
  }
}

}  // namespace tickwire::physics
