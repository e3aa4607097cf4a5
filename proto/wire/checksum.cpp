#include "proto/wire/checksum.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "proto/packed/quantizer.hpp"

namespace tickwire {

std::uint64_t checksum(const BodyState& state) {
  std::uint64_t hash = 0;
  const auto mix = [&hash](std::uint32_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  };
  const auto mix_float = [&](float number) {
    mix(number == 0 ? 0 : std::bit_cast<std::uint32_t>(number));  // Zero has two signs.
  };
  mix(static_cast<std::uint32_t>(state.id));
  mix(state.teleports);
  mix(state.asleep ? 1 : 0);
  for (int axis = 0; axis < 3; ++axis) mix_float(state.position[axis]);

  // q and -q are the same rotation.
  const std::array parts{state.rotation.w, state.rotation.x, state.rotation.y, state.rotation.z};
  const auto* leading = std::ranges::find_if(parts, [](float part) { return part != 0; });
  const bool flips = leading != parts.end() && *leading < 0;
  for (const float part : parts) mix_float(flips ? -part : part);
  return hash;
}

BodyState as_packed(BodyState state, int coarseness) {
  const packed::Quantizer quantizer(coarseness, state.asleep);
  const packed::Point point = quantizer.snap(state);
  state.position = quantizer.position(point);
  state.rotation = packed::rotation(point);
  return state;
}

}  // namespace tickwire
