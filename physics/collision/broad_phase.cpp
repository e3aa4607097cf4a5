#include "physics/collision/broad_phase.hpp"

#include <bit>

#include <BulletCollision/CollisionDispatch/btCollisionObject.h>

#include "physics/geometry/tree_walk.hpp"

namespace tickwire::physics {

btBroadphaseProxy* BroadPhase::createProxy(const btVector3& min, const btVector3& max,
                                           int /*shape_type*/, void* object, int group, int mask,
                                           btDispatcher* dispatcher) {
  auto* proxy = new Proxy(min, max, object, group, mask);
  proxy->leaf = nullptr;
  setAabb(proxy, min, max, dispatcher);
  return proxy;
}

void BroadPhase::destroyProxy(btBroadphaseProxy* proxy, btDispatcher* dispatcher) {
  auto* own = static_cast<Proxy*>(proxy);
  m_paircache->removeOverlappingPairsContainingProxy(proxy, dispatcher);
  uproot(*own);
  unplanted_.remove(*own);
  unpaired_.remove(*own);
  delete own;
}

void BroadPhase::setAabb(btBroadphaseProxy* proxy, const btVector3& min, const btVector3& max,
                         btDispatcher* /*dispatcher*/) {
  auto& own = *static_cast<Proxy*>(proxy);
  own.m_aabbMin = min;
  own.m_aabbMax = max;
  unplanted_.add(own);
  unpaired_.add(own);
}

void BroadPhase::uproot(Proxy& proxy) {
  if (proxy.leaf != nullptr) m_sets[proxy.stage].remove(proxy.leaf);
  proxy.leaf = nullptr;
}

void BroadPhase::update_trees() {
  // Planted in their own order, a row of bodies would grow a tree as deep as the row is long.
  // Halving strides spread them out.
  const int count = unplanted_.size();
  const auto plant = [&](Proxy& proxy) {
    const bool is_static = static_cast<btCollisionObject*>(proxy.m_clientObject)->isStaticObject();
    const int tree = is_static ? FIXED_SET : DYNAMIC_SET;
    btDbvtVolume volume = btDbvtVolume::FromMM(proxy.m_aabbMin, proxy.m_aabbMax);
    if (proxy.leaf != nullptr && proxy.stage == tree) {
      m_sets[tree].update(proxy.leaf, volume);
    } else {
      uproot(proxy);
      proxy.stage = tree;
      proxy.leaf = m_sets[tree].insert(volume, &proxy);
    }
    ++plantings_since_rebuild_[tree];
  };
  if (count == 0) return;
  for (int stride = static_cast<int>(std::bit_floor<unsigned>(count)); stride > 0; stride /= 2) {
    for (int i = stride - 1; i < count; i += 2 * stride) plant(unplanted_[i]);
  }
  unplanted_.clear();

  for (const int tree : {DYNAMIC_SET, FIXED_SET}) {
    const int patience = tree == FIXED_SET ? m_sets[tree].m_leaves / 2 : 8 * m_sets[tree].m_leaves;
    if (plantings_since_rebuild_[tree] <= patience) continue;
    m_sets[tree].optimizeTopDown(/*bu_treshold=*/4);
    plantings_since_rebuild_[tree] = 0;
  }
}

void BroadPhase::calculateOverlappingPairs(btDispatcher* /*dispatcher*/) {
  update_trees();
  for (Proxy* proxy : unpaired_) {
    const Bounds box{proxy->m_aabbMin, proxy->m_aabbMax};
    const auto pair_up = [&](const btDbvtNode& leaf) {
      auto* other = static_cast<Proxy*>(leaf.data);
      const bool will_find_us = other->unpaired_place >= proxy->unpaired_place;
      if (!will_find_us) m_paircache->addOverlappingPair(proxy, other);
    };
    visit_leaves(m_sets[DYNAMIC_SET].m_root, box, pair_up);
    if (proxy->stage != FIXED_SET) visit_leaves(m_sets[FIXED_SET].m_root, box, pair_up);
  }
  unpaired_.clear();
}

}  // namespace tickwire::physics
