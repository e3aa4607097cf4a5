#pragma once

#include <vector>

#include "physics/collision/contact_finder.hpp"

namespace tickwire::physics {

/// Finds the long chains and trees among a step's joints. Iteration carries a load along those too
/// slowly, so they are solved directly, by elimination from the leaves to the root. The world is no
/// node of a tree, so a bridge that is tied to it at both ends is a chain too.
class JointTrees {
 public:
  /// Sets each joint's `tree_level`.
  void find(const AwakeBodies& awake, std::span<Joint* const> joints);

 private:
  struct Node {
    int degree = 0;       // It counts the joints to dynamic bodies that are not yet eliminated.
    int joints_left = 0;  // It is the exclusive or of their indices, and so the index of the last.
    int level = 0;        // Its next joint must wait for this level.
    int height = 0;       // The farthest leaf is so many joints below it.
    int parent = kUnlisted;
    bool is_in_long_tree = false;
  };

  std::vector<Node> nodes_;  // They are listed by awake place.
  std::vector<int> leaves_;
};

}  // namespace tickwire::physics
