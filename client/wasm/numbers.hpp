#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include <glm/vec2.hpp>

#include "common/body_state.hpp"

/// Records cross to and from JavaScript as rows of doubles, which hold any float or id exactly.
namespace tickwire::wasm {

/// Reads fields in order. A field keeps its default where the row has ended or holds NaN, which is
/// what a Float64Array makes of `undefined`.
class NumberReader {
 public:
  explicit NumberReader(std::span<const double> numbers) : rest_(numbers) {}

  template <class... Fields>
  NumberReader& read(Fields&... fields) {
    (take(fields), ...);
    return *this;
  }

  /// Reads `count` fields of one type, or as many as are left.
  template <class Field>
  std::vector<Field> list(std::size_t count = SIZE_MAX) {
    std::vector<Field> fields;
    while (fields.size() < count && !is_done()) take(fields.emplace_back());
    return fields;
  }

  [[nodiscard]] bool is_done() const { return rest_.empty(); }

 private:
  [[nodiscard]] bool has_value() const { return !is_done() && !std::isnan(rest_[0]); }

  template <class Field>
  void take(Field& field) {
    using Number = std::conditional_t<std::is_floating_point_v<Field>, double, std::int64_t>;
    if (has_value()) field = static_cast<Field>(static_cast<Number>(rest_[0]));
    if (!is_done()) rest_ = rest_.subspan(1);
  }

  template <class Field>
  void take(std::optional<Field>& field) {
    Field absent{};
    take(has_value() ? field.emplace() : absent);
  }

  template <int kLength, class Part>
  void take(glm::vec<kLength, Part>& vector) {
    for (int i = 0; i < kLength; ++i) take(vector[i]);
  }

  void take(Quat& q) { read(q.x, q.y, q.z, q.w); }
  void take(Pose& pose) { read(pose.position, pose.rotation); }

  std::span<const double> rest_;
};

class NumberWriter {
 public:
  explicit NumberWriter(std::vector<double>& numbers) : numbers_(numbers) { numbers.clear(); }

  template <class... Fields>
  void write(const Fields&... fields) {
    (put(fields), ...);
  }

 private:
  template <class Field>
  void put(Field field) {
    numbers_.push_back(static_cast<double>(field));
  }

  void put(Vec3 v) { write(v.x, v.y, v.z); }
  void put(Quat q) { write(q.x, q.y, q.z, q.w); }

  std::vector<double>& numbers_;
};

}  // namespace tickwire::wasm
