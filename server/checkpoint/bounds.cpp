#include "checkpoint/bounds.hpp"

#include "proto/wire/vectors.hpp"
#include "scene/bodies.hpp"

namespace tickwire::checkpoint {

std::optional<pb::Bounds> wider_bounds(const pb::Checkpoint& saved, const pb::Scene& scene) {
  constexpr int kAnyTickRate = 60;
  const physics::WorldDef now = read_world(scene, kAnyTickRate);
  Vec3 low = now.bounds_min;
  Vec3 high = now.bounds_max;
  for (const pb::Checkpoint::SavedBody& entry : saved.bodies()) {
    if (entry.body().motion() == pb::Body::STATIC) continue;  // No bounds remove those.
    low = glm::min(low, to_vec3(entry.body().position()));
    high = glm::max(high, to_vec3(entry.body().position()));
  }
  if (low == now.bounds_min && high == now.bounds_max) return std::nullopt;

  pb::Scene earlier;  // Where the checkpoint gives no bounds, the default ones stand in.
  *earlier.mutable_bounds() = saved.bounds();
  const physics::WorldDef then = read_world(earlier, kAnyTickRate);
  pb::Bounds bounds;
  assign(bounds.mutable_min(), glm::min(low, then.bounds_min));
  assign(bounds.mutable_max(), glm::max(high, then.bounds_max));
  return bounds;
}

}  // namespace tickwire::checkpoint
