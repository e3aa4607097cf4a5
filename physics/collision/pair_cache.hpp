#pragma once

#include <deque>
#include <vector>

#include <BulletCollision/BroadphaseCollision/btOverlappingPairCache.h>

#include "physics/collision/pair.hpp"

namespace tickwire::physics {

inline Body& body_of(const btBroadphaseProxy* proxy) {
  return *static_cast<Body*>(static_cast<btCollisionObject*>(proxy->m_clientObject));
}

/// The box that the broad phase holds for a body. It has room to spare, to last several steps.
inline Bounds roomy_bounds(const Body& body) {
  return {body.getBroadphaseHandle()->m_aabbMin, body.getBroadphaseHandle()->m_aabbMax};
}

/// Whether their layers and joints let two bodies meet.
bool may_touch(const Body& a, const Body& b);
/// Whether the two collide, or one is a trigger that senses the other.
bool interact(const Body& a, const Body& b);

/// Keeps each pair with its two bodies, so that sleepers' pairs are never visited and removing a
/// body costs only its own. A touching pair that is dropped reports its end.
class PairCache final : public btNullPairCache {
 public:
  explicit PairCache(std::vector<Event>& events) : events_(events) {}

  btBroadphasePair* addOverlappingPair(btBroadphaseProxy* first,
                                       btBroadphaseProxy* second) override;
  void removeOverlappingPairsContainingProxy(btBroadphaseProxy* proxy, btDispatcher*) override;

  /// Links the new pairs in the order of their ids. The order in which they were found depends on
  /// the shape of the trees, which a query can change.
  void link_found();
  /// Drops the pairs that a body's box has left.
  void prune(Body& body);
  /// Brings a body's pairs in line with a change of its shape, properties or joints.
  void review(Body& body);

 private:
  template <typename Predicate>
  void drop_if(Body& body, const Predicate& is_over);
  void add(Body& a, Body& b);
  void drop(Pair& pair);

  std::vector<Event>& events_;
  std::vector<std::pair<Body*, Body*>> found_;  // The older body first.
  std::deque<Pair> pairs_;
  std::vector<Pair*> spare_;
};

}  // namespace tickwire::physics
