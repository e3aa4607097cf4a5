#include "scene/gltf/json.hpp"

#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "common/text/input_error.hpp"

namespace tickwire::gltf {
namespace {

/// Writing a value out again recurses.
void refuse_deep_nesting(const nlohmann::json& value, int depth) {
  constexpr int kDeepest = 128;
  if (!value.is_structured()) return;
  if (depth == kDeepest) throw InputError(fmt::format("is nested over {} deep", kDeepest));
  for (const nlohmann::json& item : value) refuse_deep_nesting(item, depth + 1);
}

}  // namespace

Json::Document Json::parse(std::string_view text) {
  try {
    auto document = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
    refuse_deep_nesting(*document, 0);
    return document;
  } catch (const nlohmann::json::exception& error) {
    const std::string_view problem = error.what();
    throw InputError("is not valid glTF", quote(problem.substr(problem.find(' ') + 1)));
  }
}

void Json::require(bool holds, std::string_view what) const {
  if (holds) return;
  throw InputError(key_, value_ == nullptr ? "is missing" : fmt::format("must be {}", what));
}

Json Json::operator[](std::string_view key) const {
  if (value_ == nullptr) return {nullptr, key};
  const auto found = value_->find(key);
  return {found == value_->end() || found->is_null() ? nullptr : &*found, key};
}

std::vector<std::pair<std::string, Json>> Json::members() const {
  std::vector<std::pair<std::string, Json>> members;
  if (value_ == nullptr || !value_->is_object()) return members;
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    members.emplace_back(member.key(), Json(&member.value(), key_));
  }
  return members;
}

std::size_t Json::size() const {
  if (value_ == nullptr) return 0;
  require(value_->is_array(), "a list");
  return value_->size();
}

Json Json::at(std::size_t index) const {
  if (index >= size()) throw InputError(list_item(key_, index) + " does not exist");
  return {&(*value_)[index], key_};
}

std::vector<Json> Json::items() const {
  std::vector<Json> items(size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = at(i);
  return items;
}

Json Json::follow(const Json& reference) const {
  const std::optional<std::size_t> index = reference.reference();
  return index ? at(*index) : Json(nullptr, reference.key_);
}

double Json::number(std::optional<double> fallback) const {
  if (value_ == nullptr && fallback) return *fallback;
  require(is_number(), "a number");
  return value_->get<double>();
}

std::size_t Json::whole(std::optional<std::size_t> fallback) const {
  if (value_ == nullptr && fallback) return *fallback;
  // Products of two of these cannot overflow. Some exporters write 1.0 for 1.
  constexpr double kLargest = 0x7FFFFFFF;
  const double value = number();
  require(value >= 0 && value <= kLargest && value == std::trunc(value),
          "a whole number from 0 to 2147483647");
  return static_cast<std::size_t>(value);
}

std::optional<std::size_t> Json::reference() const {
  if (number(-1) == -1) return std::nullopt;
  return whole();
}

bool Json::flag() const {
  if (value_ == nullptr) return false;
  require(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::string_view Json::text() const {
  if (value_ == nullptr) return {};
  require(is_text(), "a string");
  return value_->get_ref<const std::string&>();
}

std::vector<double> Json::numbers() const {
  std::vector<double> numbers(size());
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = at(i).number();
  return numbers;
}

std::vector<double> Json::numbers(std::size_t count) const {
  if (size() == count) return numbers();
  throw InputError(key_, fmt::format("must be {} numbers, not {}", count, size()));
}

glm::dvec3 Json::vector(glm::dvec3 fallback) const {
  if (value_ == nullptr) return fallback;
  const std::vector<double> parts = numbers(3);
  return {parts[0], parts[1], parts[2]};
}

glm::dquat Json::rotation() const {
  if (value_ == nullptr) return {1, 0, 0, 0};
  const std::vector<double> parts = numbers(4);
  return glm::normalize(glm::dquat(parts[3], parts[0], parts[1], parts[2]));
}

bool Json::is_number() const { return value_ != nullptr && value_->is_number(); }

bool Json::is_text() const { return value_ != nullptr && value_->is_string(); }

std::string Json::dump() const { return value_ == nullptr ? "null" : value_->dump(); }

}  // namespace tickwire::gltf
