#include "scene/fields.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/core.h>

namespace tickwire {
namespace {

bool holds(limits::Range range, float value) { return value >= range.min && value <= range.max; }

}  // namespace

float read_number(std::string_view field, float value, limits::Range range) {
  if (holds(range, value)) return value;
  throw InputError(field,
                   fmt::format("must be from {:g} to {:g}, not {}", range.min, range.max, value));
}

void check_length(std::string_view field, const Floats& list, int length, std::string_view form) {
  if (list.size() == length) return;
  throw InputError(field, fmt::format("must be {} numbers, {}, not {}", length, form, list.size()));
}

double read_tick(std::string_view field, double tick) {
  if (std::isfinite(tick) && tick >= 0) return tick;
  throw InputError(field, fmt::format("must be a tick, not {}", tick));
}

void check_numbers(std::string_view field, const Floats& list, limits::Range range) {
  const auto bad = std::ranges::find_if_not(list, [&](float value) { return holds(range, value); });
  if (bad != list.end()) read_number(list_item(field, bad - list.begin()), *bad, range);
}

void check_count(std::string_view field, std::size_t count, std::size_t min, std::size_t max,
                 std::string_view things) {
  if (count >= min && count <= max) return;
  throw InputError(field,
                   fmt::format("must have from {} to {} {}, not {}", min, max, things, count));
}

Vec3 require_vector(std::string_view field, const Floats& list, float limit) {
  if (list.empty()) throw InputError(field, "is missing");
  check_length(field, list, 3, "[x, y, z]");
  check_numbers(field, list, limits::either_way(limit));
  return to_vec3(list);
}

std::optional<Vec3> read_vector(std::string_view field, const Floats& list, float limit) {
  if (list.empty()) return std::nullopt;
  return require_vector(field, list, limit);
}

std::optional<Quat> read_rotation(std::string_view field, const Floats& list) {
  constexpr float kShortest = 1e-6F;  // Below this its direction is rounding noise.
  if (list.empty()) return std::nullopt;
  check_length(field, list, 4, "the quaternion [x, y, z, w]");
  check_numbers(field, list, limits::either_way(1 / kShortest));
  const Quat rotation = to_quat(list);
  if (glm::length(rotation) < kShortest) {
    throw InputError(field, "must not be zero; no rotation is [0, 0, 0, 1]");
  }
  return glm::normalize(rotation);
}

Pose read_pose(const Floats& position, const Floats& rotation) {
  return {.position = read_vector("position", position).value_or(Vec3{0}),
          .rotation = read_rotation("rotation", rotation).value_or(kNoRotation)};
}

void overlay(google::protobuf::Message& base, const google::protobuf::Message& changes) {
  std::vector<const google::protobuf::FieldDescriptor*> given;
  changes.GetReflection()->ListFields(changes, &given);
  for (const auto* field : given) base.GetReflection()->ClearField(&base, field);
  base.MergeFrom(changes);
}

}  // namespace tickwire
