#pragma once

#include <memory>

#include "proto/scene.pb.h"

namespace tickwire {

/// The body, with `shape` in place of its own. The shape is not copied, so thousands of bodies
/// can have the same mesh. Those that share one return the same address from `shape()`.
std::shared_ptr<const pb::Body> with_shared_shape(pb::Body body,
                                                  std::shared_ptr<const pb::Shape> shape);

/// A copy of all else, whose cost does not follow the size of the shape.
pb::Body without_shape(const pb::Body& body);

/// A body's shape, kept alive by the body.
inline std::shared_ptr<const pb::Shape> shape_in(const std::shared_ptr<const pb::Body>& body) {
  return {body, &body->shape()};
}

}  // namespace tickwire
