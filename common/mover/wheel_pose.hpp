#pragma once

namespace tickwire {

/// How one wheel of a vehicle stands.
struct WheelPose {
  static constexpr float kTurnsToWrap = 64;

  float steering = 0;  // It is in radians about the body's +Y, so a turn to the left is positive.
  float spin = 0;  // It has rolled forward by this many radians, give or take `kTurnsToWrap` turns.
  float travel = 0;  // It is this many metres above its position.

  bool operator==(const WheelPose&) const = default;
};

}  // namespace tickwire
