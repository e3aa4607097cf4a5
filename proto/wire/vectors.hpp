#pragma once

#include <google/protobuf/repeated_field.h>

#include "common/body_state.hpp"

namespace tickwire {

using Floats = google::protobuf::RepeatedField<float>;

/// A list of any other length than a vector's or a rotation's reads as `otherwise`.
Vec3 to_vec3(const Floats& list, Vec3 otherwise = Vec3{0});
Quat to_quat(const Floats& list, Quat otherwise = kNoRotation);

bool are_finite(const Floats& list);

void assign(Floats* list, Vec3 vector);
void assign(Floats* list, Quat rotation);

}  // namespace tickwire
