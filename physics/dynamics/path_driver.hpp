#pragma once

#include "physics/api/progress.hpp"

namespace tickwire::physics {

/// Tells where a body is on its path, step by step.
class PathDriver {
 public:
  PathDriver(Path path, const Pose& start);

  /// Goes on to the same waypoint from somewhere else.
  void restart_from(const Pose& pose);
  Pose advance(double seconds);
  [[nodiscard]] const Pose& pose() const { return pose_; }
  [[nodiscard]] bool is_finished() const { return finished_; }

  [[nodiscard]] PathProgress progress() const;
  /// From the pose that it was made with.
  void resume(const PathProgress& progress);

 private:
  void set_out(std::optional<float> seconds);
  void take_next_waypoint();

  Path path_;
  int waypoint_ = 0;
  int direction_ = 1;
  bool finished_ = false;
  Pose pose_;
  Pose from_;
  Pose to_;
  double duration_ = 0;
  double elapsed_ = 0;
};

}  // namespace tickwire::physics
