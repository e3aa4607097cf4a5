#include "scene/data.hpp"

#include <cmath>

#include <fmt/core.h>
#include <google/protobuf/util/message_differencer.h>

#include "scene/fields.hpp"

namespace tickwire {
namespace {

using google::protobuf::Value;

void check_value(std::string_view field, const Value& value, int depth) {
  if (!std::isfinite(value.number_value())) throw InputError(field, "numbers must be finite");
  if (depth >= limits::kDataDepth && (value.has_struct_value() || value.has_list_value())) {
    throw InputError(field, fmt::format("is nested over {} deep", limits::kDataDepth));
  }
  for (const auto& [key, inner] : value.struct_value().fields()) {
    check_value(field, inner, depth + 1);
  }
  for (const auto& inner : value.list_value().values()) check_value(field, inner, depth + 1);
}

}  // namespace

void check_data(std::string_view field, const google::protobuf::Struct& data) {
  check_count(field, data.ByteSizeLong(), 0, limits::kDataBytes, "bytes");
  for (const auto& [key, value] : data.fields()) check_value(field, value, 1);
}

void check_data(std::string_view field, const Value& data) {
  check_count(field, data.ByteSizeLong(), 0, limits::kDataBytes, "bytes");
  check_value(field, data, 0);
}

bool same_data(const Value& a, const Value& b) {
  return google::protobuf::util::MessageDifferencer::Equals(a, b);
}

}  // namespace tickwire
