#include "scene/level/joints.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include "common/math/portable.hpp"
#include "scene/fields.hpp"

namespace tickwire::level {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr double kHalfTurn = std::numbers::pi;

struct Range {
  [[nodiscard]] bool is_locked() const { return max - min < 2e-3; }
  [[nodiscard]] bool is_free() const { return min == -kEndless && max == kEndless; }
  [[nodiscard]] double reach() const { return std::max(-min, max); }
  [[nodiscard]] double excess(double value) const {
    return std::max({min - value, value - max, 0.0});
  }

  void narrow(const Range& other) {
    min = std::max(min, other.min);
    max = std::max(min, std::min(max, other.max));
  }

  double min = -kEndless;
  double max = kEndless;
};

/// What limits allow of the travel along the first frame's axes, or of the turns about them.
struct Freedom {
  void add(const Json& axis_list, const Range& range) {
    std::vector<int> listed;
    for (const Json& axis : axis_list.items()) {
      if (axis.whole() > 2) throw InputError("an axis must be 0, 1 or 2");
      listed.push_back(static_cast<int>(axis.whole()));
    }
    // A limit on several axes bounds a distance or a cone. Godot gives a range for each instead.
    const bool bounds_radius = listed.size() > 1 && (range.min >= 0 || range.min == -kEndless);
    for (const int axis : listed)
      axes.at(axis).narrow(bounds_radius ? Range{-range.max, range.max} : range);
    if (bounds_radius && listed.size() == 3) radius = range;
  }

  [[nodiscard]] std::vector<int> open_axes() const {
    std::vector<int> open;
    for (int axis = 0; axis < 3; ++axis) {
      if (!axes.at(axis).is_locked()) open.push_back(axis);
    }
    return open;
  }

  [[nodiscard]] bool is_free() const { return std::ranges::all_of(axes, &Range::is_free); }

  std::array<Range, 3> axes;
  std::optional<Range> radius;
};

class JointMaker {
 public:
  JointMaker(const NodePhysics& physics, const JointEnd& first, const JointEnd& second,
             Notes& notes)
      : settings_(physics.joint_settings),
        first_(&first),
        second_(&second),
        notes_(&notes),
        start_(second.frame->world.seen_from(first.frame->world)) {
    for (const Json& limit : settings_["limits"].items()) {
      const Range range{limit["min"].number(-kEndless), limit["max"].number(kEndless)};
      linear_.add(limit["linearAxes"], range);
      angular_.add(limit["angularAxes"], range);
      if (limit["stiffness"].number(-1) >= 0) soft_limit_ = limit;
    }
    joint_.mutable_a()->set_id(first.body != 0 ? first.body : second.body);
    if (first.body != 0 && second.body != 0) joint_.mutable_b()->set_id(second.body);
    joint_.set_collide(physics.joint["enableCollision"].flag());
    assign(joint_.mutable_anchor(), Vec3(second.frame->world.position));
  }

  std::optional<pb::Joint> make() {
    const std::vector<int> slides = linear_.open_axes();
    if (slides.empty()) {
      make_pivot();
    } else if (slides.size() == 1) {
      make_slider(slides[0]);
    } else if (!make_tether()) {
      note("a joint that is free along several axes is not represented, and is left out");
      return std::nullopt;
    }
    if (soft_limit_ && joint_.type() != pb::Joint::SPRING)
      note("a joint's soft limits become hard");
    for (const Json& drive : settings_["drives"].items()) add_drive(drive);
    return joint_;
  }

 private:
  void note(const std::string& problem) const { notes_->add(*first_->frame, problem); }

  /// Gives the angle by which the second frame starts turned about an axis of the first.
  [[nodiscard]] double start_angle(int axis) const {
    const glm::dquat& turn = start_.rotation;
    const double side = turn.w < 0 ? -1 : 1;
    return 2 * portable::atan2(side * glm::dvec3(turn.x, turn.y, turn.z)[axis], side * turn.w);
  }

  [[nodiscard]] double start_swing(int axis) const {
    return portable::acos(std::clamp(glm::mat3_cast(start_.rotation)[axis][axis], -1.0, 1.0));
  }

  [[nodiscard]] glm::dvec3 world_axis(int axis) const {
    return glm::mat3_cast(first_->frame->world.rotation)[axis];
  }

  /// The world's joints hold their bodies as they stand, where a level's pull them into line.
  void check_start(double angle_off) const {
    constexpr double kSlightDistance = 0.005;
    constexpr double kSlightAngle = 0.02;
    bool off = angle_off > kSlightAngle;
    for (int axis = 0; axis < 3; ++axis) {
      const Range& range = linear_.axes.at(axis);
      off = off || (range.is_locked() && range.excess(start_.position[axis]) > kSlightDistance);
    }
    if (off) note("a joint whose frames start out of line holds its bodies as they stand");
  }

  [[nodiscard]] double start_off_locked_turns() const {
    double off = 0;
    for (int axis = 0; axis < 3; ++axis) {
      off = std::max(off, angular_.axes.at(axis).excess(start_angle(axis)));
    }
    return off;
  }

  /// The world's joints count from where they start.
  void open_axis(pb::Joint::Type type, int axis, const Range& range, double start) {
    joint_.set_type(type);
    open_axis_ = axis;
    origin_ = start;
    // Without a body b, it is the motion of a that counts.
    assign(joint_.mutable_axis(), Vec3(second_->body != 0 ? world_axis(axis) : -world_axis(axis)));
    const auto shifted = [&](double limit) { return static_cast<float>(limit - start); };
    if (range.min > -limits::kDistance) joint_.mutable_limits()->set_min(shifted(range.min));
    if (range.max < limits::kDistance) joint_.mutable_limits()->set_max(shifted(range.max));
  }

  void make_pivot() {
    const std::vector<int> turns = angular_.open_axes();
    if (turns.empty()) {
      joint_.set_type(pb::Joint::FIXED);
      check_start(start_off_locked_turns());
    } else if (turns.size() == 1) {
      open_axis(pb::Joint::HINGE, turns[0], angular_.axes.at(turns[0]), start_angle(turns[0]));
      check_start(start_swing(turns[0]));
    } else {
      make_ball();
    }
  }

  void make_slider(int axis) {
    open_axis(pb::Joint::SLIDER, axis, linear_.axes.at(axis), start_.position[axis]);
    if (!angular_.open_axes().empty()) note("a joint that slides and turns becomes a slider");
    check_start(start_off_locked_turns());
  }

  void limit_twist(int axis) {
    const Range& range = angular_.axes.at(axis);
    // Without a body b, it is the motion of a that counts.
    const double sign = second_->body != 0 ? 1 : -1;
    const auto shifted = [&](double limit) {
      return static_cast<float>(
          std::clamp<double>(sign * (limit - start_angle(axis)), -kHalfTurn, kHalfTurn));
    };
    joint_.mutable_twist()->set_min(std::min(shifted(range.min), shifted(range.max)));
    joint_.mutable_twist()->set_max(std::max(shifted(range.min), shifted(range.max)));
  }

  /// The cone lies around the axis whose two neighbours are limited most alike.
  void make_ball() {
    joint_.set_type(pb::Joint::BALL);
    const auto reach = [&](int axis) {
      return std::min(angular_.axes.at(axis % 3).reach(), kHalfTurn);
    };
    const auto unlikeness = [&](int axis) { return std::abs(reach(axis + 1) - reach(axis + 2)); };
    const int axis = std::ranges::min(std::array{0, 1, 2}, {}, unlikeness);
    const double cone = std::max(reach(axis + 1), reach(axis + 2));
    assign(joint_.mutable_axis(), Vec3(world_axis(axis)));
    if (cone < kHalfTurn) joint_.mutable_limits()->set_max(static_cast<float>(cone));
    for (const int across : {axis + 1, axis + 2}) {
      const Range& range = angular_.axes.at(across % 3);
      if (std::min(-range.min, range.max) < cone - 0.01) {
        note("a joint's uneven limits on its swing become the round cone around them");
      }
    }
    if (reach(axis) < kHalfTurn) limit_twist(axis);
    check_start(cone < kHalfTurn ? start_swing(axis) : 0);
  }

  /// Returns false if nothing bounds the distance between the frames.
  bool make_tether() {
    const Range length = linear_.radius.value_or(
        Range{0, std::ranges::max(linear_.axes, {}, &Range::reach).reach()});
    if (length.min <= 0 && length.max > limits::kDistance) return false;
    if (!linear_.radius) note("a joint's limits along several axes become one on the distance");
    if (!angular_.is_free()) note("a joint that limits a distance leaves its bodies free to turn");
    const Vec3 first = first_->frame->world.position;
    const Vec3 second = second_->frame->world.position;
    assign(joint_.mutable_anchor(), first_->body != 0 ? first : second);
    assign(joint_.mutable_anchor_b(), first_->body != 0 ? second : first);
    if (soft_limit_ && length.is_locked()) {
      joint_.set_type(pb::Joint::SPRING);
      joint_.set_rest(static_cast<float>(length.max));
      joint_.set_stiffness(static_cast<float>(soft_limit_["stiffness"].number()));
      joint_.set_damping(static_cast<float>(soft_limit_["damping"].number(0)));
      return true;
    }
    joint_.set_type(pb::Joint::DISTANCE);
    if (length.min > 0) joint_.mutable_limits()->set_min(static_cast<float>(length.min));
    if (length.max <= limits::kDistance) {
      joint_.mutable_limits()->set_max(static_cast<float>(length.max));
    }
    return true;
  }

  /// Gives the mass, or the moment of inertia, that a drive on the open axis moves.
  [[nodiscard]] double driven_mass() const {
    const glm::dvec3 axis = world_axis(open_axis_);
    double inverse = 0;
    for (const JointEnd* end : {first_, second_}) {
      if (end->inverse_mass == 0) continue;
      const glm::dvec3 arm = glm::cross(axis, end->centre_of_mass - second_->frame->world.position);
      inverse +=
          joint_.type() == pb::Joint::SLIDER
              ? end->inverse_mass
              : 1 / (glm::dot(axis, end->inertia * axis) + glm::dot(arm, arm) / end->inverse_mass);
    }
    return inverse > 0 ? 1 / inverse : 0;
  }

  /// A drive's force is stiffness * (positionTarget - position) + damping * (velocityTarget -
  /// speed).
  void add_drive(const Json& drive) {
    double stiffness = drive["positionTarget"] ? drive["stiffness"].number(0) : 0;
    double damping = drive["damping"].number(0);
    if (stiffness == 0 && damping == 0) return;
    const auto type = drive["type"].text() == "linear" ? pb::Joint::SLIDER : pb::Joint::HINGE;
    if (type != joint_.type() || std::cmp_not_equal(drive["axis"].whole(), open_axis_)) {
      return note("a drive is represented only on the open axis of a hinge or a slider");
    }
    if (drive["mode"].text() == "acceleration") {
      stiffness *= driven_mass();
      damping *= driven_mass();
    }
    const double speed = drive["velocityTarget"].number(0);
    const double given_force = drive["maxForce"].number(-1);
    const double max_force = given_force < 0 ? kEndless : given_force;
    const auto strength = [](double force) {
      return static_cast<float>(std::min<double>(force, limits::kForce));
    };
    if (stiffness == 0 && (speed != 0 || max_force < limits::kForce)) {
      const double stall_force = speed != 0 ? damping * std::abs(speed) : kEndless;
      joint_.mutable_motor()->set_speed(static_cast<float>(speed));
      joint_.mutable_motor()->set_max_force(strength(std::min(max_force, stall_force)));
      return;
    }
    if (max_force < limits::kForce)
      note("the maxForce of a drive with a stiffness is not represented");
    joint_.set_damping(strength(damping));
    if (stiffness == 0) return;
    // A target speed adds a steady force, which is the same as moving the spring's rest.
    const double rest = drive["positionTarget"].number() + damping * speed / stiffness;
    joint_.set_stiffness(strength(stiffness));
    joint_.set_rest(static_cast<float>(rest - origin_));
  }

  Json settings_;
  const JointEnd* first_;
  const JointEnd* second_;
  Notes* notes_;
  Placement start_;  // The second frame is here, as seen from the first.
  Freedom linear_;
  Freedom angular_;
  Json soft_limit_;
  int open_axis_ = 0;
  double origin_ = 0;  // The level's position along the open axis is this at the start.
  pb::Joint joint_;
};

}  // namespace

std::optional<pb::Joint> joint_of(const NodePhysics& physics, const JointEnd& first,
                                  const JointEnd& second, Notes& notes) {
  return JointMaker(physics, first, second, notes).make();
}

}  // namespace tickwire::level
