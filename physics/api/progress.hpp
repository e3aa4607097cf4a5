#pragma once

#include <optional>
#include <vector>

#include "physics/api/definitions.hpp"

/// What a world has come to by running, and no definition says. It lets another world go on.
namespace tickwire::physics {

struct JointProgress {
  JointId id{};
  Pose first;  // Where it sits on each end, in that body's frame.
  Pose second;
  float first_position = 0;
  float position = 0;
};

struct PathProgress {
  BodyId body{};
  int waypoint = 0;
  bool backward = false;
  bool finished = false;
  Pose from;
  Pose to;
  double seconds = 0;
  double elapsed = 0;
};

struct MoverProgress {
  BodyId body{};
  std::optional<Intent> intent;
  MoverMemory state;
};

struct ForceProgress {
  BodyId body{};
  Push push;  // Its point is in the body's frame.
  double seconds = 0;
};

struct Progress {
  // These two hold only what may have changed since the last time, in any order and with repeats.
  std::vector<BodyState> bodies;
  std::vector<JointProgress> joints;

  std::vector<PathProgress> paths;
  std::vector<MoverProgress> movers;
  std::vector<ForceProgress> forces;
};

}  // namespace tickwire::physics
