#include "proto/shared_shape.hpp"

#include <utility>

namespace tickwire {
namespace {

/// Protobuf lends a field to a message only through its "unsafe" calls. They are sound here because
/// nobody can change the body, and the loan ends before the body is destroyed.
struct Borrower {
  Borrower(pb::Body own, std::shared_ptr<const pb::Shape> lent)
      : body(std::move(own)), shape(std::move(lent)) {
    body.unsafe_arena_set_allocated_shape(const_cast<pb::Shape*>(shape.get()));  // NOLINT
  }
  Borrower(const Borrower&) = delete;
  Borrower& operator=(const Borrower&) = delete;
  ~Borrower() { body.unsafe_arena_release_shape(); }

  pb::Body body;
  std::shared_ptr<const pb::Shape> shape;
};

}  // namespace

std::shared_ptr<const pb::Body> with_shared_shape(pb::Body body,
                                                  std::shared_ptr<const pb::Shape> shape) {
  const auto borrower = std::make_shared<const Borrower>(std::move(body), std::move(shape));
  return {borrower, &borrower->body};
}

}  // namespace tickwire
