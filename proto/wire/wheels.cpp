#include "proto/wire/wheels.hpp"

#include <cmath>
#include <numbers>

namespace tickwire {
namespace {

constexpr float kStepsARadianOfSteering = 100;
constexpr float kStepsATurn = 256;
constexpr float kStepsARadius = 256;
constexpr float kStepsARadianOfSpin = kStepsATurn / (2 * std::numbers::pi_v<float>);
constexpr float kStepsToWrap = kStepsATurn * WheelPose::kTurnsToWrap;

float wrapped_steps(float steps) {
  return steps - kStepsToWrap * std::floor(steps / kStepsToWrap + 0.5F);
}

}  // namespace

void add_wheel(pb::Wheels& message, const WheelPose& pose, float radius) {
  const auto add = [&](float steps) { message.add_values(static_cast<int>(std::lround(steps))); };
  add(pose.steering * kStepsARadianOfSteering);
  add(wrapped_steps(std::round(pose.spin * kStepsARadianOfSpin)));
  add(pose.travel / radius * kStepsARadius);
}

void blend_wheels(const pb::Vehicle& vehicle, const pb::Wheels& from, const pb::Wheels& to,
                  float share, std::vector<WheelPose>& poses) {
  const auto value = [](const pb::Wheels& message, int index) {
    return index < message.values_size() ? static_cast<float>(message.values(index)) : 0;
  };
  const auto blend = [&](int index) {
    return std::lerp(value(from, index), value(to, index), share);
  };
  poses.clear();
  for (int i = 0; i < vehicle.wheels_size(); ++i) {
    const float spin = value(from, 3 * i + 1);
    poses.push_back(
        {blend(3 * i) / kStepsARadianOfSteering,
         (spin + share * wrapped_steps(value(to, 3 * i + 1) - spin)) / kStepsARadianOfSpin,
         blend(3 * i + 2) * vehicle.wheels(i).radius() / kStepsARadius});
  }
}

}  // namespace tickwire
