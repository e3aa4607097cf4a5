#include "stream/stream.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "proto/wire/checksum.hpp"

namespace tickwire {
namespace {

// For clients that are adrift, in bytes a second. Writing a tick's share takes about a millisecond.
constexpr std::ptrdiff_t kBudget = 64 << 20;

// What an awake body usually takes of a frame at the full rate.
constexpr double kPackedBytesABody = 1.2;
constexpr double kPlainBytesABody = 65;
// And a frame or a part, beside its bodies.
constexpr double kBytesAPart = 12;

std::size_t index_of(Format format) { return format.encoding + (format.coarse ? 1 : 0); }

void send_events(const TickEvents& events, const Cursor& cursor, Outbox& outbox) {
  outbox.push(events.for_all);
  if (cursor.view) cursor.view->send_events(events, outbox);
  outbox.push(events.private_to(cursor.audience));
}

}  // namespace

Stream::Stream(const Snapshot& first, int tick_rate)
    : tick_rate_(tick_rate),
      chains_((slowest_tier(tick_rate) + 1) * kFormats),
      event_log_(tick_rate) {
  mirror_.apply(first);
  if (first.view_radius > 0) views_.emplace(first, tick_rate, mirror_);
  renew_budget();
}

void Stream::publish(const Snapshot& snapshot) {
  for (std::optional<Chain>& chain : chains_) {
    if (chain && chain->abandoned()) chain.reset();
    if (chain) chain->gather(snapshot);
  }
  mirror_.apply(snapshot);
  if (views_) views_->apply(snapshot);
  headers_.encode(snapshot.players);
  game_state_.reset();
  const EventLog::Entry events = event_log_.add(snapshot, regions());

  for (std::optional<Chain>& chain : chains_) {
    if (chain) chain->extend(snapshot, events);
  }
  renew_budget();
}

void Stream::stand_still() {
  if (views_) views_->close_unused();
  for (std::optional<Chain>& chain : chains_) {
    if (chain) chain->flush();
  }
  renew_budget();
}

void Stream::renew_budget() { budget_ = kBudget / tick_rate_; }

std::vector<BodyState> Stream::states(const Cursor& cursor) const {
  return cursor.view ? cursor.view->states(*regions()) : mirror_.states();
}

std::optional<pb::Checksum> Stream::checksum(const Cursor& cursor) {
  if (cursor.frame != tick() || tick() % spacing_of(slowest_tier(tick_rate_)) != 0) return {};
  const Format format = cursor.format_at(cursor.tier);
  std::optional<pb::Checksum>& kept = checksums_.at(index_of(format));
  if (kept && kept->tick() == tick() && !cursor.view) return kept;
  const bool packed = format.encoding == pb::PACKED;
  std::uint64_t sum = 0;
  for (const BodyState& state : states(cursor)) {
    sum += tickwire::checksum(packed ? as_packed(state, format.coarseness()) : state);
  }
  kept.emplace().set_tick(tick());
  kept->set_sum(sum);
  return kept;
}

double Stream::full_bandwidth(const Cursor& cursor) const {
  double bytes = kBytesAPart;
  std::set<RegionId> busy;
  for (const BodyState& state : states(cursor)) {
    if (state.asleep) continue;
    bytes += cursor.encoding == pb::PACKED ? kPackedBytesABody : kPlainBytesABody;
    if (views_ && busy.insert(regions()->region_of(state.id)).second) bytes += kBytesAPart;
  }
  return bytes * tick_rate_;
}

Cursor Stream::start(Audience audience, pb::Encoding encoding, Vec3 camera, float view_radius) {
  const bool joined_on_this_tick = audience.player != PlayerId{} && tick() > 0;
  return {.audience = audience,
          .encoding = encoding,
          .view = views_ ? views_->open(audience.player, camera, view_radius) : nullptr,
          .events = joined_on_this_tick ? tick() - 1 : tick()};
}

Chain& Stream::use_chain(Tier tier, const Cursor& cursor) {
  const Format format = cursor.format_at(tier);
  std::optional<Chain>& chain = chains_.at(tier * kFormats + index_of(format));
  if (!chain) chain.emplace(format, spacing_of(tier), tick_rate_, mirror_, regions());
  chain->mark_used();
  return *chain;
}

void Stream::follow(Tier tier, Cursor& cursor, Outbox& outbox) {
  while (cursor.frame && !cursor.adrift && !outbox.full()) {
    const Tick frame = *cursor.frame;
    const Chain& chain = use_chain(cursor.tier, cursor);
    if (tier != cursor.tier) {
      Chain& wanted = use_chain(tier, cursor);
      if (const auto* link = wanted.link_after(frame); link != nullptr && link->junction) {
        cursor.tier = tier;
        continue;
      }
      if (tier < cursor.tier) {
        wanted.open_soon();
      } else if (wanted.tick() == frame) {
        return wanted.open_now();
      }
    }
    if (frame == chain.tick()) return;
    const Chain::Link* const link = chain.link_after(frame);
    cursor.adrift = link == nullptr;
    if (link != nullptr) send(*link, cursor, outbox);
  }
}

void Stream::send(const Chain::Link& link, Cursor& cursor, Outbox& outbox) const {
  if (!cursor.view) outbox.push(link.bytes, {0, link.frame_start});
  for (const EventLog::Entry& events : link.events) send_events(*events, cursor, outbox);
  if (cursor.view) cursor.view->send_parts(link, outbox);
  if (link.tick == tick()) headers_.push(cursor.audience.player, outbox);
  outbox.push(link.bytes, {link.frame_start, link.bytes->size()});
  cursor.frame = cursor.events = link.tick;
  cursor.definitions = link.definitions;
}

bool Stream::define(Cursor& cursor, Outbox& outbox) {
  if (cursor.view) return cursor.frame || cursor.view->send_definitions(*regions(), tick(), outbox);
  if (cursor.definitions == 0 && mirror_.definitions().joined()) {
    outbox.push(mirror_.definitions().joined());
    cursor.definitions = mirror_.definitions().revision();
  }
  const auto& definitions = mirror_.definitions().messages();
  for (auto next = definitions.upper_bound(cursor.definitions); next != definitions.end(); ++next) {
    if (outbox.full()) return false;
    outbox.push(next->second);
    cursor.definitions = next->first;
  }
  return true;
}

// A large world takes many pulls and moves on meanwhile, so the keyframe is chosen last.
void Stream::restart(Tier tier, Cursor& cursor, Outbox& outbox) {
  Chain& chain = use_chain(tier, cursor);
  if (!define(cursor, outbox)) return;
  if (chain.tick() != tick()) return;  // A slower chain is between two frames.
  if (!cursor.frame) introduce(cursor, outbox);
  for (const EventLog::Entry& missed : event_log_.after(cursor.events)) {
    if (outbox.full()) return;
    send_events(*missed, cursor, outbox);
    cursor.events = missed->tick;
  }

  if (cursor.view) cursor.view->send_keyframes(*regions(), chain, cursor.frame, outbox);
  headers_.push(cursor.audience.player, outbox);
  outbox.push(chain.keyframe());
  cursor.frame = cursor.keyframe = cursor.events = tick();
  cursor.definitions = mirror_.definitions().revision();
  cursor.tier = tier;
  cursor.adrift = false;
}

// The state as it stands sums up what a newcomer has missed, except for the game's messages: the
// rules greet a player on the very tick that it joins.
void Stream::introduce(Cursor& cursor, Outbox& outbox) {
  if (!game_state_) {
    std::string bytes;
    for (const pb::Event& event : game().as_events()) {
      // In a view, a body's values come with the body.
      if (!views_ || !event.state().has_body()) append_event(bytes, event);
    }
    game_state_ = share(std::move(bytes));
  }
  outbox.push(game_state_);
  for (const EventLog::Entry& missed : event_log_.after(cursor.events)) {
    outbox.push(missed->messages);
    outbox.push(missed->private_to(cursor.audience));
  }
  cursor.events = tick();
}

}  // namespace tickwire
