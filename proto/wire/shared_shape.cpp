#include "proto/wire/shared_shape.hpp"

#include <utility>
#include <vector>

#include <google/protobuf/util/field_mask_util.h>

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

/// Whether copying it is quicker than copying around it.
bool is_small(const pb::Shape& shape) {
  constexpr int kNumbers = 1000;
  return !shape.has_compound() && shape.hull().points_size() + shape.mesh().vertices_size() +
                                          shape.mesh().indices_size() +
                                          shape.heightfield().heights_size() <=
                                      kNumbers;
}

}  // namespace

std::shared_ptr<const pb::Body> with_shared_shape(pb::Body body,
                                                  std::shared_ptr<const pb::Shape> shape) {
  const auto borrower = std::make_shared<const Borrower>(std::move(body), std::move(shape));
  return {borrower, &borrower->body};
}

pb::Body without_shape(const pb::Body& body) {
  pb::Body copy;
  if (is_small(body.shape())) {
    copy = body;
    copy.clear_shape();
    return copy;
  }
  std::vector<const google::protobuf::FieldDescriptor*> given;
  pb::Body::GetReflection()->ListFields(body, &given);
  google::protobuf::FieldMask wanted;
  for (const auto* field : given) {
    if (field->number() != pb::Body::kShapeFieldNumber) wanted.add_paths(field->name());
  }
  google::protobuf::util::FieldMaskUtil::MergeMessageTo(body, wanted, {}, &copy);
  return copy;
}

}  // namespace tickwire
