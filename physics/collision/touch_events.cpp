#include "physics/collision/touch_events.hpp"

#include <utility>

#include "physics/collision/trajectory.hpp"

namespace tickwire::physics {
namespace {

Event trigger_event(Event::Kind kind, const Pair& pair) {
  const bool a_is_trigger = pair.a->properties.trigger;
  return {.kind = kind,
          .a = (a_is_trigger ? pair.a : pair.b)->id,
          .b = (a_is_trigger ? pair.b : pair.a)->id};
}

/// Its first body is the older one, whichever the pair holds first.
Event contact_event(Event::Kind kind, const Pair& pair) {
  const bool is_reversed = pair.b->id < pair.a->id;
  return {.kind = kind,
          .a = std::min(pair.a->id, pair.b->id),
          .b = std::max(pair.a->id, pair.b->id),
          .point = pair.touch_point,
          .normal = is_reversed ? Vec3(0) - pair.touch_normal : pair.touch_normal};
}

void locate_touch(Pair& pair) {
  const Manifold& main = *std::ranges::max_element(pair.manifolds, {}, &Manifold::impulse);
  const float near = main.deepest().gap + pair.slop();
  Vector arms = zero();
  float count = 0;
  for (const ContactPoint& point : main.points()) {
    if (point.gap > near) continue;
    arms += point.arm_a;
    ++count;
  }
  pair.touch_point =
      to_glm(pair.a->centre() + leg_at(*pair.a, main.first_time).shift + arms / count);
  pair.touch_normal = to_glm(main.normal);
}

void report_touch(Pair& pair, float impulse, std::vector<Event>& events) {
  if (std::exchange(pair.touching, true)) return;
  events.emplace_back(contact_event(Event::Kind::kContactBegin, pair)).impulse = impulse;
}

}  // namespace

void report_contact(Pair& pair, std::vector<Event>& events) {
  if (!pair.reports()) return report_parting(pair, events);
  // It takes a wider gap to end a contact than to begin one, so that a resting one never flickers.
  // A character stops at what it cannot move, and at another, with no impulse between them.
  const bool stops = !pair.needs_solving() || (pair.a->walks() && pair.b->walks());
  const float touching_gap = pair.slop() * (pair.touching ? 3.F : static_cast<float>(stops));
  const bool touching = std::ranges::any_of(pair.manifolds, [&](const Manifold& manifold) {
    return manifold.impulse > 0 || manifold.deepest().gap < touching_gap;
  });
  if (!touching) return report_parting(pair, events);
  locate_touch(pair);
  float impulse = 0;
  for (const Manifold& manifold : pair.manifolds) impulse += manifold.impulse;
  report_touch(pair, impulse, events);
}

void report_parting(Pair& pair, std::vector<Event>& events) {
  if (!pair.touching) return;
  pair.touching = false;
  events.push_back(pair.is_trigger ? trigger_event(Event::Kind::kTriggerExit, pair)
                                   : contact_event(Event::Kind::kContactEnd, pair));
}

void TriggerWatch::report(const AwakeBodies& awake, std::vector<Event>& events) {
  timed_.clear();
  for (const Body* body : awake) {
    if (body->trigger_edges == 0) continue;
    for (const auto& [other, pair] : body->edges) {
      const bool is_done = other->is_awake() && other->awake_place < body->awake_place;
      if (!pair->is_trigger || is_done) continue;
      const std::optional<float> entry = pair->touching ? 0 : time_of_entry(*pair);
      if (!entry) continue;
      if (!pair->touching)
        timed_.emplace_back(*entry, trigger_event(Event::Kind::kTriggerEnter, *pair));
      pair->touching = ends_inside(*pair);
      if (!pair->touching)
        timed_.emplace_back(*entry, trigger_event(Event::Kind::kTriggerExit, *pair));
    }
  }
  std::ranges::stable_sort(timed_, {}, [](const std::pair<float, Event>& timed) {
    return std::tuple(timed.first, timed.second.a, timed.second.b);
  });
  for (const auto& [time, event] : timed_) events.push_back(event);
}

std::optional<float> TriggerWatch::time_of_entry(const Pair& pair) {
  // A body that only lies against a trigger is not in it.
  const TouchSearch search{.gap = -pair.slop() / 2, .tolerance = pair.slop() / 4};
  std::optional<float> earliest;
  for_each_span(*pair.a, *pair.b, [&](float from, float to, const Glide& of_a, const Glide& of_b) {
    matcher_.match(pair.a->collider(), of_a, pair.b->collider(), of_b, 0,
                   [&](const Traveller& a, const Traveller& b) {
                     const auto touch = first_touch(a, b, separate(a.start(), b.start()), search);
                     if (!touch) return;
                     earliest = std::min(earliest.value_or(1), std::lerp(from, to, touch->time));
                   });
    return earliest.has_value();
  });
  return earliest;
}

bool TriggerWatch::ends_inside(const Pair& pair) {
  const Vector& base = pair.b->origin();
  return matcher_.least_gap(pair.a->collider(), glide_of(*pair.a, base, 1, 1).frame,
                            pair.b->collider(), glide_of(*pair.b, base, 1, 1).frame,
                            pair.slop()) < pair.slop();
}

}  // namespace tickwire::physics
