#pragma once

#include <memory>

#include "physics/api/progress.hpp"
#include "physics/world/body.hpp"

namespace tickwire::physics {

/// Tells where a body is on its path, step by step.
class PathDriver {
 public:
  PathDriver(Path path, const Pose& start);

  /// Goes on to the same waypoint from somewhere else.
  void restart_from(const Pose& pose);
  /// Returns the shift and the turn that it makes in this time.
  Twist advance(double seconds);
  /// Puts a body exactly where the path has got to. Rounding would otherwise add up.
  void place(Body& body) const;
  [[nodiscard]] bool is_finished() const { return finished_; }

  [[nodiscard]] PathProgress progress() const;
  /// Goes on from the pose that it was made with.
  void resume(const PathProgress& progress);

 private:
  void set_out(std::optional<float> seconds);
  void take_next_waypoint();

  std::shared_ptr<const Path> path_;  // Saves share it.
  int waypoint_ = 0;
  int direction_ = 1;
  bool finished_ = false;
  glm::dvec3 position_{0};
  Rotation rotation_;
  Pose from_;
  Pose to_;
  double duration_ = 0;
  double elapsed_ = 0;
};

}  // namespace tickwire::physics
