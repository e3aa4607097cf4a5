#include "proto/wire/vectors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tickwire {

Vec3 to_vec3(const Floats& list, Vec3 otherwise) {
  return list.size() == 3 ? Vec3{list[0], list[1], list[2]} : otherwise;
}

Quat to_quat(const Floats& list, Quat otherwise) {
  return list.size() == 4 ? Quat{list[3], list[0], list[1], list[2]} : otherwise;
}

bool are_finite(const Floats& list) {
  return std::ranges::all_of(list, [](float number) { return std::isfinite(number); });
}

void assign(Floats* list, Vec3 vector) {
  const std::array values{vector.x, vector.y, vector.z};
  list->Assign(values.begin(), values.end());
}

void assign(Floats* list, Quat rotation) {
  const std::array values{rotation.x, rotation.y, rotation.z, rotation.w};
  list->Assign(values.begin(), values.end());
}

}  // namespace tickwire
