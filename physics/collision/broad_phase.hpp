#pragma once

#include <array>

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include "physics/world/roster.hpp"

namespace tickwire::physics {

/// Bullet's two box trees, kept as one for static bodies and one for the rest. The work of a step
/// follows the boxes that were changed, and none depends on the number of pairs.
class BroadPhase final : public btDbvtBroadphase {
 public:
  explicit BroadPhase(btOverlappingPairCache& pairs) : btDbvtBroadphase(&pairs) {}

  btBroadphaseProxy* createProxy(const btVector3& min, const btVector3& max, int shape_type,
                                 void* object, int group, int mask, btDispatcher*) override;
  void destroyProxy(btBroadphaseProxy* proxy, btDispatcher* dispatcher) override;
  void setAabb(btBroadphaseProxy* proxy, const btVector3& min, const btVector3& max,
               btDispatcher*) override;
  void calculateOverlappingPairs(btDispatcher*) override;

  /// Puts new and changed boxes in the trees, as queries need.
  void update_trees();

 private:
  struct Proxy : btDbvtProxy {
    using btDbvtProxy::btDbvtProxy;
    int unplanted_place = kUnlisted;
    int unpaired_place = kUnlisted;
  };

  void uproot(Proxy& proxy);

  Roster<Proxy, &Proxy::unplanted_place> unplanted_;
  Roster<Proxy, &Proxy::unpaired_place> unpaired_;
  std::array<int, 2> plantings_since_rebuild_{};
};

}  // namespace tickwire::physics
