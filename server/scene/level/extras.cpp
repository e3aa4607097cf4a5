#include "scene/level/extras.hpp"

#include <algorithm>
#include <array>

#include "proto/json/json.hpp"

namespace tickwire::level {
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
std::string as_json(const gp::FieldDescriptor& field, const gltf::Json& value) {
  if (field.type() == gp::FieldDescriptor::TYPE_BOOL && value.is_number()) {
    return value.number() != 0 ? "true" : "false";
  }
  const std::string_view text = value.is_text() ? value.text() : "";
  const bool holds_json =
      field.type() != gp::FieldDescriptor::TYPE_STRING &&
      (text.starts_with('{') || text.starts_with('[') || text == "true" || text == "false");
  return holds_json ? std::string(text) : value.dump();
}

/// Some body fields have names so common that they also turn up with other meanings, such as a
/// "layer" called "Walls" or the "path" of a source file. Those have another type.
bool means_something_else(const gp::FieldDescriptor& field, const std::string& json) {
  if (field.message_type() != nullptr) return !json.starts_with('{');
  const bool is_word = json.starts_with('"') && json.find_first_not_of("\"0123456789") != json.npos;
  return field.type() == gp::FieldDescriptor::TYPE_UINT32 && is_word;
}

}  // namespace

pb::Body read_extras(const gltf::Json& extras) {
  pb::Body body;
  std::string fields;
  for (const auto& [key, value] : extras.members()) {
    const gp::FieldDescriptor* field = body_field(key);
    if (field == nullptr) continue;
    const std::string json = as_json(*field, value);
    if (means_something_else(*field, json)) continue;
    fields.append(fields.empty() ? "\"" : ",\"").append(key).append("\":").append(json);
  }
  if (!fields.empty()) read_json("{" + fields + "}", body, kNoLines);
  return body;
}

}  // namespace tickwire::level
