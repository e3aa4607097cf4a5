#include "stream/frames/definitions.hpp"

#include <gtest/gtest.h>

#include "proto/wire/framing.hpp"
#include "proto/wire/shared_shape.hpp"

namespace tickwire {
namespace {

std::shared_ptr<const pb::Shape> hull() {
  auto shape = std::make_shared<pb::Shape>();
  shape->mutable_hull()->mutable_points()->Resize(90, 1);
  return shape;
}

std::shared_ptr<const pb::Body> body(std::uint32_t id, std::shared_ptr<const pb::Shape> shape) {
  pb::Body own;
  own.set_id(id);
  own.set_friction(0);
  return with_shared_shape(own, std::move(shape));
}

/// What a newcomer is sent, in short.
std::string listed(const Definitions& definitions) {
  std::string text;
  for (const auto& [revision, framed] : definitions.after(0)) {
    std::string_view bytes = *framed;
    MessageReader reader(kMaxServerMessage);
    pb::ServerMessage message;
    message.ParseFromString(std::string(reader.next(bytes).value_or("")));
    EXPECT_EQ(message.has_body(), message.body().has_friction());
    text += message.has_shape() ? "shape " + std::to_string(message.shape().slot())
                                : "body " + std::to_string(message.body().id());
    if (message.shape_slot() != 0) text += " of " + std::to_string(message.shape_slot());
    text += message.body().has_shape() ? " whole; " : "; ";
  }
  return text;
}

TEST(Definitions, KeepALargeShapeBeforeItsBodiesForAsLongAsOneHasIt) {
  Definitions definitions;
  const auto rock = hull();
  definitions.define(body(1, rock));
  definitions.define(body(1, rock));
  definitions.define(body(2, rock));
  definitions.define(body(3, hull()));
  definitions.define(body(4, std::make_shared<pb::Shape>()));
  definitions.remove(BodyId{1});
  EXPECT_EQ(listed(definitions), "shape 1; body 2 of 1; shape 2; body 3 of 2; body 4 whole; ");

  definitions.remove(BodyId{2});
  definitions.remove(BodyId{4});
  definitions.define(body(3, hull()));
  EXPECT_EQ(listed(definitions), "shape 1; body 3 of 1; ");
}

}  // namespace
}  // namespace tickwire
