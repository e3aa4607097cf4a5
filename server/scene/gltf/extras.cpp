#include "scene/gltf/extras.hpp"

#include <algorithm>
#include <array>

#include <google/protobuf/struct.pb.h>

#include "proto/json/json.hpp"

namespace tickwire::gltf {
namespace {

namespace gp = google::protobuf;

const gp::FieldDescriptor* body_field(const std::string& key) {
  // The node or the server says these. Editors and games use the same keys for their own ends.
  constexpr std::array kReserved{"id", "name", "position", "rotation", "player"};
  if (std::ranges::find(kReserved, key) != kReserved.end()) return nullptr;
  const auto* field = pb::Body::descriptor()->FindFieldByCamelcaseName(key);
  return field != nullptr ? field : pb::Body::descriptor()->FindFieldByName(key);
}

/// Editors have few types of property: a flag is often 0 or 1, and an object is typed as text.
std::string as_json(const gp::FieldDescriptor& field, const gp::Value& value) {
  if (field.type() == gp::FieldDescriptor::TYPE_BOOL && value.has_number_value()) {
    return value.number_value() != 0 ? "true" : "false";
  }
  const std::string& text = value.string_value();
  const bool holds_json =
      field.type() != gp::FieldDescriptor::TYPE_STRING &&
      (text.starts_with('{') || text.starts_with('[') || text == "true" || text == "false");
  return holds_json ? text : to_json(value);
}

/// Some body fields have names so common that they also turn up with other meanings, such as a
/// "layer" called "Walls" or the "path" of a source file. Those have another type.
bool means_something_else(const gp::FieldDescriptor& field, const std::string& json) {
  if (field.message_type() != nullptr) return !json.starts_with('{');
  const bool is_word = json.starts_with('"') && json.find_first_not_of("\"0123456789") != json.npos;
  return field.type() == gp::FieldDescriptor::TYPE_UINT32 && is_word;
}

}  // namespace

pb::Body read_extras(const std::string& extras) {
  pb::Body body;
  if (!extras.starts_with('{')) return body;
  gp::Struct all;
  read_json(extras, all, kNoLines);
  std::string fields;
  for (const auto& [key, value] : all.fields()) {
    const gp::FieldDescriptor* field = body_field(key);
    if (field == nullptr) continue;
    const std::string json = as_json(*field, value);
    if (means_something_else(*field, json)) continue;
    fields.append(fields.empty() ? "\"" : ",\"").append(key).append("\":").append(json);
  }
  read_json("{" + fields + "}", body, kNoLines);
  return body;
}

}  // namespace tickwire::gltf
