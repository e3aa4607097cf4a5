#include "stream/interest/view.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tickwire {
namespace {

// Of the radius. The view looks around again once its middle has moved by the first.
constexpr float kStride = 1.F / 32;
constexpr float kEnterAt = 1 + kStride;
constexpr float kLeaveAt = kEnterAt + 1.F / 8;

// Regions that have come and gone unseen. A stalled player leaves behind a few a second.
constexpr std::size_t kMaxEnded = 4096;

}  // namespace

View::View(PlayerId player, Vec3 focus, float radius)
    : player_(player), radius_(radius), camera_(focus) {}

void View::update(Regions& regions, Tick tick, std::optional<Vec3> avatar, bool may_pan) {
  if (avatar) camera_ = *avatar;
  if (!anchor_) enter(regions, regions.always_visible(), tick);
  if (!anchor_ || ((avatar || may_pan) && glm::distance(camera_, *anchor_) > kStride * radius_)) {
    anchor_ = camera_;
    return look_around(regions, tick);
  }
  for (const Regions::Pointer& region : regions.grown()) {
    if (region->box.is_within(kEnterAt * radius_, *anchor_)) enter(regions, region, tick);
  }
}

void View::look_around(Regions& regions, Tick tick) {
  for (Watch& watch : watches_) {
    if (watch.open() && watch.region->cell &&
        !watch.region->box.is_within(kLeaveAt * radius_, camera_)) {
      leave(regions, watch, tick);
    }
  }
  if (ended_ > kMaxEnded) {
    overflowed_ = true;
    forget_up_to(tick);
  }
  regions.find(camera_, kEnterAt * radius_, found_);
  for (const Regions::Pointer& region : found_) enter(regions, region, tick);
  found_.clear();
}

void View::enter(Regions& regions, const Regions::Pointer& region, Tick tick) {
  const auto next = std::ranges::upper_bound(watches_, region->id, {}, &Watch::id);
  if (next != watches_.begin() && next[-1].id == region->id && next[-1].open()) return;
  watches_.insert(next, {.id = region->id, .from = tick, .region = region});
  regions.watch(*region);
}

void View::leave(Regions& regions, Watch& watch, Tick tick) {
  watch.until = tick;
  ++ended_;
  regions.unwatch(*watch.region);
}

void View::close(Regions& regions, Tick tick) {
  for (Watch& watch : watches_) {
    if (watch.open()) leave(regions, watch, tick);
  }
}

void View::forget_up_to(Tick tick) {
  if (ended_ == 0) return;
  ended_ -= std::erase_if(watches_, [&](const Watch& watch) { return watch.until <= tick; });
}

bool View::holds(RegionId region, Tick from, Tick to) const {
  return std::any_of(std::ranges::lower_bound(watches_, region, {}, &Watch::id),
                     std::ranges::upper_bound(watches_, region, {}, &Watch::id),
                     [&](const Watch& watch) { return watch.covers(from) && watch.covers(to); });
}

std::vector<BodyState> View::states(const Regions& regions) const {
  std::vector<BodyState> all;
  for (const Watch& watch : watches_) {
    if (watch.open()) std::ranges::copy(regions.states(*watch.region), std::back_inserter(all));
  }
  return all;
}

void View::send(const Introduction& introduction, Outbox& outbox) {
  for (const auto& slot : introduction.shapes) {
    if (std::exchange(shapes_[slot->number], slot->revision) != slot->revision) {
      outbox.push(slot->message);
    }
  }
  outbox.push(introduction.definitions);
  outbox.push(introduction.values);
}

void View::send_events(const TickEvents& events, Outbox& outbox) const {
  if (events.local.empty()) return;
  for (const Watch& watch : watches_) {
    if (!watch.covers(events.tick)) continue;
    if (const auto found = events.local.find(watch.id); found != events.local.end()) {
      outbox.push(found->second);
    }
  }
}

void View::send_parts(const Chain::Link& link, Outbox& outbox) {
  auto part = link.parts.begin();
  for (const Watch& watch : watches_) {
    const bool had = watch.covers(link.after);
    if (!watch.covers(link.tick)) {
      if (had) outbox.push(watch.region->farewell);
      continue;
    }
    part = std::ranges::lower_bound(part, link.parts.end(), watch.id, {}, &Part::region);
    if (part == link.parts.end() || part->region != watch.id) continue;
    if (!had) send(*part->residents, outbox);
    for (const Part::Arrival& arrival : part->arrivals) {
      if (!holds(arrival.from, link.after, link.after)) {
        send(arrival.introduction, outbox);
      } else if (!had || !holds(arrival.from, link.after, link.tick)) {
        outbox.push(arrival.introduction.values);  // It may have been out of view between frames.
      }
    }
    outbox.push(link.bytes, had && !part->starts_over ? part->delta : part->keyframe);
  }
  forget_up_to(link.tick);
}

bool View::send_definitions(const Regions& regions, Tick now, Outbox& outbox) {
  forget_up_to(now);
  for (Watch& watch : watches_) {
    if (watch.introduced) continue;
    if (outbox.full()) return false;
    send(*regions.introduce(*watch.region), outbox);
    watch.introduced = now;
  }
  return true;
}

void View::send_keyframes(const Regions& regions, Chain& chain, std::optional<Tick> frame,
                          Outbox& outbox) {
  for (const Watch& watch : watches_) {
    const bool had = frame && watch.covers(*frame);
    if (!watch.open()) {
      if (had) outbox.push(watch.region->farewell);
      continue;
    }
    if (const std::optional<Tick> known = had ? frame : watch.introduced) {
      send(regions.introduce(*watch.region, *known), outbox);
    } else {
      send(*regions.introduce(*watch.region), outbox);
    }
    outbox.push(chain.keyframe(*watch.region));
  }
  forget_up_to(chain.tick());
}

}  // namespace tickwire
