#pragma once

#include <span>
#include <vector>

#include "physics/collision/pair.hpp"
#include "physics/dynamics/joint.hpp"

namespace tickwire::physics {

/// Islands that take the same effort, and are solved in one run.
struct Group {
  int substeps = 0;
  bool careful = false;  // Its hard hits get extra iterations.
  std::vector<Body*> bodies;
  std::vector<Pair*> pairs;
  std::vector<Joint*> joints;
};

/// Awake dynamic bodies that contacts and joints tie together. An island gets as many substeps as
/// its loads need, and sleeps as one.
class Islands {
 public:
  explicit Islands(int tick_rate);

  void build(const AwakeBodies& awake, std::span<Pair* const> pairs,
             std::span<Joint* const> joints);
  [[nodiscard]] std::span<const Group> groups() const { return groups_; }
  /// The dynamic bodies that touch nothing.
  [[nodiscard]] std::span<Body* const> loose() const { return loose_; }

  /// After the step, takes out the bodies that have come to rest.
  void put_to_sleep(AwakeBodies& awake);

 private:
  struct Island {
    int parent = 0;
    int constraints = 0;
    int joints = 0;
    float crowding = 1;
    int sliding = 0;       // Of its contacts, those whose bodies move against each other.
    int bouncy_pairs = 0;  // Of two dynamic bodies.
    int group = -1;
    float rate2 = 0;        // The square of the substeps a second that its loads ask for.
    float rough_rate2 = 0;  // The same while it is stirred, when a little sinking goes unseen.
    float relay_rate2 = 0;  // The same for passing on a bounce.
    float effort = 0;
    bool strikes = false;
    bool strikes_tellingly = false;  // With a bounce, or between very different masses.
    bool anchored = false;           // It leans or hangs on something that cannot move.
    bool tethered = false;           // By a joint.
    bool restless = false;
  };

  int root(int place);
  Island& island_of(const Body& body) { return islands_[islands_[body.awake_place].parent]; }
  void unite(const Body& a, const Body& b);
  Island& note(const Body& a, const Body& b, bool bears_load);
  void note(Pair& pair);
  void note(const Joint& joint);
  void choose_group(Island& island) const;
  Group& group_of(const Body& a, const Body& b);

  int base_substeps_;
  float step_seconds_;
  std::vector<Island> islands_;  // By place among the awake.
  std::vector<Group> groups_;
  std::vector<Body*> loose_;
};

}  // namespace tickwire::physics
