#include "stream/interest/box.hpp"

#include <algorithm>
#include <optional>

#include "proto/scene.pb.h"
#include "proto/wire/vectors.hpp"

namespace tickwire {
namespace {

Box centred(Vec3 half) { return {-half, half}; }

Box around_round(const pb::Shape::Round& round) {
  return centred({round.radius(), round.height() / 2, round.radius()});
}

Box around_points(const Floats& list) {
  std::optional<Box> all;
  for (int i = 0; i + 2 < list.size(); i += 3) {
    const Vec3 point(list[i], list[i + 1], list[i + 2]);
    all = all.value_or(Box{point, point}).with({point, point});
  }
  return all.value_or(Box{});
}

Box around_heights(const pb::Shape::Heightfield& field) {
  if (field.heights().empty()) return {};
  const float spacing = field.has_spacing() ? field.spacing() : 1;
  Box box = centred((Vec3(field.columns(), 1, field.rows()) - 1.F) * spacing / 2.F);
  const auto [lowest, highest] = std::ranges::minmax(field.heights());
  box.min.y = lowest;
  box.max.y = highest;
  return box;
}

Box around_children(const pb::Shape::Compound& compound) {
  std::optional<Box> all;
  for (const pb::Shape::Compound::Child& child : compound.children()) {
    const Box box = box_around(child.shape())
                        .at(to_vec3(child.position()), glm::normalize(to_quat(child.rotation())));
    all = all.value_or(box).with(box);
  }
  return all.value_or(Box{});
}

}  // namespace

Box Box::at(Vec3 position, Quat rotation) const {
  const glm::mat3 turn = glm::mat3_cast(rotation);
  const Vec3 half = (max - min) / 2.F;
  const Vec3 reach =
      glm::abs(turn[0]) * half.x + glm::abs(turn[1]) * half.y + glm::abs(turn[2]) * half.z;
  const Vec3 middle = position + turn * centre();
  return {middle - reach, middle + reach};
}

Box box_around(const pb::Shape& shape) {
  switch (shape.kind_case()) {
    case pb::Shape::kBox:
      return centred(to_vec3(shape.box().size()) / 2.F);
    case pb::Shape::kSphere:
      return centred(Vec3(shape.sphere().radius()));
    case pb::Shape::kCapsule:
      return around_round(shape.capsule());
    case pb::Shape::kCylinder:
      return around_round(shape.cylinder());
    case pb::Shape::kHull:
      return around_points(shape.hull().points());
    case pb::Shape::kMesh:
      return around_points(shape.mesh().vertices());
    case pb::Shape::kHeightfield:
      return around_heights(shape.heightfield());
    case pb::Shape::kCompound:
      return around_children(shape.compound());
    case pb::Shape::KIND_NOT_SET:
      break;
  }
  return {};
}

}  // namespace tickwire
