#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <nlohmann/json_fwd.hpp>

namespace tickwire::gltf {

/// A value in a glTF file's JSON, which may be absent. It lasts as long as its document. Reading it
/// as what it is not throws an InputError that starts with its key.
class Json {
 public:
  using Document = std::shared_ptr<const nlohmann::json>;

  /// Throws InputError.
  static Document parse(std::string_view text);

  Json() = default;
  explicit Json(const Document& document) : value_(document.get()) {}

  explicit operator bool() const { return value_ != nullptr; }
  /// Values are equal if they are the same place in the document, or are both absent.
  bool operator==(const Json& other) const { return value_ == other.value_; }

  /// The key must outlast the result. Whatever is not an object has no members.
  Json operator[](std::string_view key) const;
  [[nodiscard]] std::vector<std::pair<std::string, Json>> members() const;

  /// An absent list is empty.
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Json at(std::size_t index) const;
  /// Follows one of the file's references into this list. No reference gives an absent value.
  [[nodiscard]] Json follow(const Json& reference) const;

  /// Without a fallback, these require the value.
  [[nodiscard]] double number(std::optional<double> fallback = {}) const;
  [[nodiscard]] std::size_t whole(std::optional<std::size_t> fallback = {}) const;
  /// Gives nothing for an index that is absent or -1.
  [[nodiscard]] std::optional<std::size_t> reference() const;
  /// These give false, or nothing, for an absent value.
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<double> numbers(std::size_t count) const;

  [[nodiscard]] glm::dvec3 vector(glm::dvec3 fallback = glm::dvec3{0}) const;
  /// It comes back normalised. An absent one is no rotation.
  [[nodiscard]] glm::dquat rotation() const;

  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] std::string dump() const;

 private:
  Json(const nlohmann::json* value, std::string_view key) : value_(value), key_(key) {}
  void require(bool holds, std::string_view what) const;

  const nlohmann::json* value_ = nullptr;
  std::string_view key_;
};

}  // namespace tickwire::gltf
