#include "physics/collision/pair_cache.hpp"

#include "physics/collision/touch_events.hpp"
#include "physics/dynamics/joint.hpp"

namespace tickwire::physics {
namespace {

bool has_trigger(const Body& a, const Body& b) {
  return a.properties.trigger || b.properties.trigger;
}

/// The larger body goes first, so that the smaller one's surroundings keep their precision.
void arrange(Pair& pair) {
  const auto bulk = [](const Body* body) {
    return std::tuple(!body->collider().solid, body->collider().radius, body->id);
  };
  if (bulk(pair.a) < bulk(pair.b)) {
    std::swap(pair.a, pair.b);
    std::swap(pair.place_in_a, pair.place_in_b);
    pair.manifolds.clear();
  }
  pair.size = smaller_size(pair.a->collider().inner_radius, pair.b->collider().inner_radius);
  pair.is_lopsided = pair.a->is_dynamic() && pair.b->is_dynamic() &&
                     pair.a->collider().radius > 2 * pair.b->collider().radius;
  const auto kind = [](const Body* body) {
    return static_cast<int>(body->collider().parts()[0].piece.convex.kind);
  };
  pair.kind = kind(pair.a) * Convex::kKinds + kind(pair.b);
  pair.stance.reset();
  pair.clear_until = 0;
}

int link(Body& body, Body& other, Pair& pair) {
  body.trigger_links += static_cast<int>(pair.is_trigger);
  body.links.push_back({&other, &pair});
  return static_cast<int>(body.links.size()) - 1;
}

void unlink(Body& body, int place) {
  body.trigger_links -= static_cast<int>(body.links[place].pair->is_trigger);
  Pair& moved = *body.links.back().pair;
  (moved.a == &body ? moved.place_in_a : moved.place_in_b) = place;
  body.links[place] = body.links.back();
  body.links.pop_back();
}

}  // namespace

bool may_touch(const Body& a, const Body& b) {
  if ((a.properties.mask & b.properties.layer) == 0 ||
      (b.properties.mask & a.properties.layer) == 0)
    return false;
  const Body& fewer = a.joints.size() < b.joints.size() ? a : b;
  return has_trigger(a, b) || std::ranges::none_of(fewer.joints, [&](const Joint* joint) {
           return &joint->other(fewer) == (&fewer == &a ? &b : &a) && !joint->lets_bodies_collide();
         });
}

bool interact(const Body& a, const Body& b) {
  const Properties& of_a = a.properties;
  const Properties& of_b = b.properties;
  if (!may_touch(a, b)) return false;
  if (has_trigger(a, b)) {
    return of_a.trigger != of_b.trigger &&
           (of_a.motion != Motion::kStatic || of_b.motion != Motion::kStatic);
  }
  const bool reports = of_a.report_contacts || of_b.report_contacts;
  return a.is_dynamic() || b.is_dynamic() || (reports && (a.walks() || b.walks()));
}

btBroadphasePair* PairCache::addOverlappingPair(btBroadphaseProxy* first,
                                                btBroadphaseProxy* second) {
  Body* fewer = &body_of(first);
  Body* more = &body_of(second);
  if (fewer->links.size() > more->links.size()) std::swap(fewer, more);
  if (std::ranges::find(fewer->links, more, &Link::other) == fewer->links.end() &&
      interact(*fewer, *more)) {
    found_.push_back(fewer->id < more->id ? std::pair(fewer, more) : std::pair(more, fewer));
  }
  return nullptr;  // Bullet's callers do not use it.
}

void PairCache::link_found() {
  std::ranges::sort(found_, {},
                    [](const auto& two) { return std::pair(two.first->id, two.second->id); });
  for (const auto& [a, b] : found_) add(*a, *b);
  found_.clear();
}

void PairCache::add(Body& a, Body& b) {
  if (spare_.empty()) spare_.push_back(&pairs_.emplace_back());
  Pair& pair = *spare_.back();
  spare_.pop_back();
  pair = {.a = &a, .b = &b, .manifolds = std::move(pair.manifolds)};  // Keeps their memory.
  pair.is_trigger = has_trigger(a, b);
  pair.place_in_a = link(a, b, pair);
  pair.place_in_b = link(b, a, pair);
  arrange(pair);
}

template <typename Predicate>
void PairCache::drop_if(Body& body, const Predicate& is_over) {
  for (std::size_t place = body.links.size(); place-- > 0;) {
    if (is_over(body.links[place])) drop(*body.links[place].pair);
  }
}

void PairCache::removeOverlappingPairsContainingProxy(btBroadphaseProxy* proxy,
                                                      btDispatcher* /*dispatcher*/) {
  drop_if(body_of(proxy), [](const Link&) { return true; });
}

void PairCache::prune(Body& body) {
  const Bounds box = roomy_bounds(body);
  drop_if(body, [&](const Link& link) { return !box.overlaps(roomy_bounds(*link.other)); });
}

void PairCache::review(Body& body) {
  drop_if(body, [&](const Link& link) {
    return !interact(body, *link.other) || link.pair->is_trigger != has_trigger(body, *link.other);
  });
  for (const Link& link : body.links) arrange(*link.pair);
}

void PairCache::drop(Pair& pair) {
  report_parting(pair, events_);
  pair.manifolds.clear();
  unlink(*pair.a, pair.place_in_a);
  unlink(*pair.b, pair.place_in_b);
  spare_.push_back(&pair);
}

}  // namespace tickwire::physics
