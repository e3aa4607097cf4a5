#include "physics/world/path_driver.hpp"

#include "common/math/rotation.hpp"

namespace tickwire::physics {

PathDriver::PathDriver(Path path, const Pose& start)
    : path_(std::make_shared<const Path>(std::move(path))) {
  restart_from(start);
}

void PathDriver::restart_from(const Pose& pose) {
  to_ = pose;
  position_ = pose.position;
  rotation_ = to_bullet(pose.rotation);
  elapsed_ = 0;
  set_out(path_->waypoints[waypoint_].seconds);
}

PathProgress PathDriver::progress() const {
  return {{}, waypoint_, direction_ < 0, finished_, from_, to_, duration_, elapsed_};
}

void PathDriver::resume(const PathProgress& progress) {
  waypoint_ = progress.waypoint;
  direction_ = progress.backward ? -1 : 1;
  finished_ = progress.finished;
  from_ = progress.from;
  to_ = progress.to;
  duration_ = progress.seconds;
  elapsed_ = progress.elapsed;
}

void PathDriver::set_out(std::optional<float> seconds) {
  const Waypoint& goal = path_->waypoints[waypoint_];
  from_ = to_;
  to_ = {goal.position, goal.rotation.value_or(from_.rotation)};
  const double distance = glm::distance(glm::dvec3(from_.position), glm::dvec3(to_.position));
  // A turn on the spot takes the speed as radians a second.
  const double angle = turn_between(to_bullet(from_.rotation), to_bullet(to_.rotation)).length();
  duration_ = seconds ? *seconds : (distance > 0 ? distance : angle) / path_->speed;
}

void PathDriver::take_next_waypoint() {
  const int count = static_cast<int>(path_->waypoints.size());
  const bool is_at_end = waypoint_ + direction_ < 0 || waypoint_ + direction_ == count;
  finished_ = is_at_end && (path_->repeat == Path::Repeat::kOnce || count == 1);
  if (finished_) return;
  if (is_at_end && path_->repeat == Path::Repeat::kBounce) direction_ = -direction_;
  waypoint_ = (waypoint_ + direction_) % count;
  // A stretch takes as long on the way back as on the way out.
  set_out(path_->waypoints[direction_ > 0 ? waypoint_ : waypoint_ + 1].seconds);
}

Twist PathDriver::advance(double seconds) {
  constexpr double kRounding = 1e-6;  // Durations come as floats.
  elapsed_ += seconds;
  // At most a round and back, so that a path that takes no time cannot hold up the step.
  for (std::size_t left = 2 * path_->waypoints.size(); left > 0 && !finished_; --left) {
    const double stay = duration_ + path_->waypoints[waypoint_].wait;
    if (elapsed_ < stay * (1 - kRounding)) break;
    elapsed_ = left > 1 ? elapsed_ - stay : 0;
    take_next_waypoint();
  }
  const bool has_arrived = finished_ || elapsed_ >= duration_;
  const double share = has_arrived ? 1 : elapsed_ / duration_;
  const glm::dvec3 from(from_.position);
  const glm::dvec3 to(to_.position);
  const glm::dvec3 position = has_arrived ? to : from + (to - from) * share;
  const Rotation rotation =
      to_bullet(has_arrived || from_.rotation == to_.rotation
                    ? to_.rotation
                    : portable::slerp(from_.rotation, to_.rotation, static_cast<float>(share)));
  const Twist move{to_bullet(Vec3(position - position_)), turn_between(rotation_, rotation)};
  position_ = position;
  rotation_ = rotation;
  return move;
}

void PathDriver::place(Body& body) const {
  // GCC 12's vectoriser would skip a rounding to float that is widened again, and leave no
  // remainder.
  const auto round = [](double exact) {
    const volatile auto nearest = static_cast<float>(exact);
    return static_cast<float>(nearest);
  };
  const Vec3 rounded(round(position_.x), round(position_.y), round(position_.z));
  body.place(to_bullet(rounded), rotation_, to_bullet(Vec3(position_ - glm::dvec3(rounded))));
}

}  // namespace tickwire::physics
