#include "client-cli/watch/palette.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

namespace tickwire::cli {
namespace {

constexpr std::array<std::uint32_t, 6> kAssorted{0xFF9F43, 0x48BFFF, 0x5FE07A,
                                                 0xFF6FB5, 0xFFE05F, 0xB08AFF};
constexpr Shades kKinematic{246, 250, 253, 231};
// They differ a little, so that neighbours can be told apart.
constexpr std::array<Shades, 3> kScenery{
    {{235, 236, 238, 240}, {234, 235, 236, 238}, {235, 236, 237, 239}}};
constexpr Shades kTrigger{22, 22, 23, 23};
constexpr Vec3 kLight{0.27F, 0.8F, 0.53F};

/// Among the terminal's greys, 8 to 238 in tens, or in its cube of colours, whose six levels are
/// 0, 95, 135, 175, 215 and 255.
Colour nearest(std::uint32_t rgb, float brightness) {
  const glm::ivec3 value(Vec3(rgb >> 16, (rgb >> 8) & 0xFF, rgb & 0xFF) * brightness);
  const auto [least, most] = std::minmax({value.r, value.g, value.b});
  if (most - least < most / 5 + 1) return 232 + std::min(most / 10, 23);
  const auto level = [](int part) { return part < 48 ? 0 : std::max((part - 35) / 40, 1); };
  return 16 + 36 * level(value.r) + 6 * level(value.g) + level(value.b);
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
  const auto number = static_cast<std::size_t>(id);
  if (definition.trigger()) return kTrigger;
  if (definition.motion() == pb::Body::STATIC) return kScenery[number % kScenery.size()];
  const std::optional<std::uint32_t> own = own_colour(definition);
  if (!own && definition.motion() == pb::Body::KINEMATIC) return kKinematic;
  const std::uint32_t rgb = own.value_or(kAssorted[number % kAssorted.size()]);
  return {nearest(rgb, 0.5F), nearest(rgb, 0.65F), nearest(rgb, 0.8F), nearest(rgb, 1)};
}

Colour lit(const Shades& shades, Vec3 normal) {
  const float light = std::abs(glm::dot(normal, kLight));
  return shades[light > 0.75F ? 3 : light > 0.45F ? 2 : light > 0.2F ? 1 : 0];
}

}  // namespace tickwire::cli
