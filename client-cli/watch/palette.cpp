#include "client-cli/watch/palette.hpp"

#include <charconv>
#include <cmath>
#include <optional>

namespace tickwire::cli {
namespace {

constexpr std::array<std::uint32_t, 6> kAssorted{0xFF9F43, 0x48BFFF, 0x5FE07A,
                                                 0xFF6FB5, 0xFFE05F, 0xB08AFF};
constexpr Shades kKinematic{246, 250, 253, 231};
constexpr Shades kScenery{235, 236, 238, 240};
constexpr Shades kTrigger{22, 22, 23, 23};
constexpr Vec3 kLight{0.27F, 0.8F, 0.53F};

/// In the terminal's cube of colours, whose six levels are 0, 95, 135, 175, 215 and 255.
Colour nearest(std::uint32_t rgb, float brightness) {
  const auto level = [&](int shift) {
    const auto value = static_cast<int>(static_cast<float>((rgb >> shift) & 0xFF) * brightness);
    return value < 48 ? 0 : std::max((value - 35) / 40, 1);
  };
  return 16 + 36 * level(16) + 6 * level(8) + level(0);
}

std::optional<std::uint32_t> own_colour(const pb::Body& definition) {
  const auto& data = definition.data().fields();
  const auto field = data.find("color");
  if (field == data.end()) return std::nullopt;
  const std::string& text = field->second.string_value();
  const char* end = text.data() + text.size();
  std::uint32_t rgb = 0;
  const bool valid =
      text.size() == 7 && text[0] == '#' && std::from_chars(&text[1], end, rgb, 16).ptr == end;
  return valid ? std::optional(rgb) : std::nullopt;
}

}  // namespace

Shades shades_of(BodyId id, const pb::Body& definition) {
  if (definition.trigger()) return kTrigger;
  if (definition.motion() == pb::Body::STATIC) return kScenery;
  const std::optional<std::uint32_t> own = own_colour(definition);
  if (!own && definition.motion() == pb::Body::KINEMATIC) return kKinematic;
  const std::uint32_t rgb =
      own.value_or(kAssorted[static_cast<std::size_t>(id) % kAssorted.size()]);
  return {nearest(rgb, 0.5F), nearest(rgb, 0.65F), nearest(rgb, 0.8F), nearest(rgb, 1)};
}

Colour lit(const Shades& shades, Vec3 normal) {
  const float light = std::abs(glm::dot(normal, kLight));
  return shades[light > 0.75F ? 3 : light > 0.45F ? 2 : light > 0.2F ? 1 : 0];
}

}  // namespace tickwire::cli
