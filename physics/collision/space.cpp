#include "physics/collision/space.hpp"

namespace tickwire::physics {
namespace {

/// More room means fewer changes to the tree, and more pairs that do not touch.
Bounds with_room(const Body& body, const Bounds& box) {
  if (body.properties.motion == Motion::kStatic) return box;
  constexpr float kStepsAhead = 8;
  constexpr float kFarthestAhead = 1;
  const float room = std::min(0.1F * body.collider().radius, 0.1F);
  const float shift = body.move.linear.length();
  const float steps = shift * kStepsAhead > kFarthestAhead ? kFarthestAhead / shift : kStepsAhead;
  return box.grown(room).swept(body.move.linear * steps);
}

struct Visitor final : btBroadphaseRayCallback {
  explicit Visitor(const std::function<void(Body&)>& function) : visit(function) {}

  bool process(const btBroadphaseProxy* proxy) override {
    visit(body_of(proxy));
    return true;
  }

  const std::function<void(Body&)>& visit;
};

}  // namespace

void Space::add(Body& body) {
  world_.addCollisionObject(&body);
  set_box(body, with_room(body, body.reach));
}

void Space::review(Body& body) {
  set_box(body, with_room(body, body.reach));
  pairs_.prune(body);
  pairs_.review(body);
}

void Space::fit(Body& body) {
  const Bounds box = roomy_bounds(body);
  const bool is_too_loose = box.half().length2() > 9 * body.reach.half().length2();
  if (box.contains(body.reach) && !is_too_loose) return;
  set_box(body, with_room(body, body.reach));
  pairs_.prune(body);
}

void Space::extend(Body& body, const Bounds& more) {
  const Bounds box = roomy_bounds(body);
  if (!box.contains(more)) set_box(body, box.merged(more));
}

void Space::find_pairs() {
  world_.computeOverlappingPairs();
  pairs_.link_found();
}

void Space::set_box(Body& body, const Bounds& box) {
  broad_phase_.setAabb(body.getBroadphaseHandle(), box.min, box.max, nullptr);
}

void Space::visit(const Bounds& box, const Vector& travel,
                  const std::function<void(Body&)>& visitor) {
  broad_phase_.update_trees();
  Visitor callback(visitor);
  if (travel.isZero()) return broad_phase_.aabbTest(box.min, box.max, callback);

  for (int axis = 0; axis < 3; ++axis) {
    callback.m_rayDirectionInverse[axis] = travel[axis] == 0 ? BT_LARGE_FLOAT : 1 / travel[axis];
    callback.m_signs[axis] = static_cast<unsigned>(travel[axis] < 0);
  }
  callback.m_lambda_max = 1;
  broad_phase_.rayTest(box.centre(), box.centre() + travel, callback, -box.half(), box.half());
}

}  // namespace tickwire::physics
