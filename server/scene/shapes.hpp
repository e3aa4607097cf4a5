#pragma once

#include <map>
#include <memory>

#include "physics/api/shape.hpp"
#include "proto/scene.pb.h"

namespace tickwire {

/// Checks and builds the field called "shape". Throws InputError.
physics::Shape read_shape(const pb::Shape& shape);

/// Throws unless the shape has a volume, which `user` needs.
void require_solid(const physics::Shape& shape, std::string_view user);

/// A shape as physics has it and as clients are told of it. Copies share their memory.
struct SharedShape {
  /// As read_shape.
  explicit SharedShape(const pb::Shape& shape);

  physics::Shape solid;
  std::shared_ptr<const pb::Shape> message;
};

/// Lets bodies that each spell out the same shape share its message, as those of a prefab do. It is
/// then held, saved and sent to each client once.
class ShapePool {
 public:
  void share(SharedShape& shape);

 private:
  std::map<const physics::Collider*, SharedShape> known_;
};

}  // namespace tickwire
