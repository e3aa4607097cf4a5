#include "stream/stream.hpp"

#include <string>
#include <utility>

#include "proto/checksum.hpp"

namespace tickwire {
namespace {

constexpr std::size_t kEncodings = 2;

}  // namespace

Stream::Stream(const Snapshot& first, int tick_rate)
    : tick_rate_(tick_rate), chains_((slowest_tier(tick_rate) + 1) * kEncodings) {
  mirror_.apply(first);
}

void Stream::publish(const Snapshot& snapshot) {
  for (std::optional<Chain>& chain : chains_) {
    if (chain && chain->abandoned()) chain.reset();
    if (chain) chain->gather(snapshot);
  }
  mirror_.apply(snapshot);
  headers_.encode(snapshot.players);
  game_state_.reset();
  const EventLog::Entry events = event_log_.add(snapshot);

  for (std::optional<Chain>& chain : chains_) {
    if (chain) chain->extend(snapshot, events);
  }
}

const pb::Checksum& Stream::checksum(pb::Encoding encoding) {
  std::optional<pb::Checksum>& kept = checksums_[encoding];
  if (kept && std::cmp_less_equal(tick() - kept->tick(), tick_rate_ / 4)) return *kept;
  std::uint64_t sum = 0;
  for (const BodyState& state : mirror_.states()) {
    sum += tickwire::checksum(encoding == pb::PACKED ? as_packed(state) : state);
  }
  kept.emplace().set_tick(tick());
  kept->set_sum(sum);
  return *kept;
}

Cursor Stream::start(Audience audience) const {
  const bool joined_on_this_tick = audience.player != PlayerId{} && tick() > 0;
  return {.audience = audience, .events = joined_on_this_tick ? tick() - 1 : tick()};
}

Chain& Stream::use_chain(pb::Encoding encoding, Tier tier) {
  std::optional<Chain>& chain = chains_.at(tier * kEncodings + encoding);
  if (!chain) chain.emplace(encoding, spacing_of(tier), tick_rate_, mirror_);
  chain->mark_used();
  return *chain;
}

void Stream::follow(pb::Encoding encoding, Tier tier, Cursor& cursor, Outbox& outbox) {
  while (cursor.frame && !cursor.adrift && !outbox.full()) {
    const Tick frame = *cursor.frame;
    const Chain& chain = use_chain(encoding, cursor.tier);
    if (tier != cursor.tier) {
      Chain& wanted = use_chain(encoding, tier);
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
  outbox.push(link.bytes, 0, link.frame_start);
  for (const EventLog::Entry& events : link.events) {
    outbox.push(events->for_all);
    outbox.push(events->private_to(cursor.audience));
  }
  if (link.tick == tick()) headers_.push(cursor.audience.player, outbox);
  outbox.push(link.bytes, link.frame_start);
  cursor.frame = cursor.events = link.tick;
  cursor.definitions = link.definitions;
}

// A large world takes many pulls and moves on meanwhile, so the keyframe is chosen last.
void Stream::restart(pb::Encoding encoding, Tier tier, Cursor& cursor, Outbox& outbox) {
  Chain& chain = use_chain(encoding, tier);
  if (cursor.definitions == 0 && mirror_.definitions().joined()) {
    outbox.push(mirror_.definitions().joined());
    cursor.definitions = mirror_.definitions().revision();
  }
  const auto& definitions = mirror_.definitions().messages();
  for (auto next = definitions.upper_bound(cursor.definitions); next != definitions.end(); ++next) {
    if (outbox.full()) return;
    outbox.push(next->second);
    cursor.definitions = next->first;
  }

  if (chain.tick() != tick()) return;  // A slower chain is between two frames.
  if (!cursor.frame) introduce(cursor, outbox);
  for (const EventLog::Entry& missed : event_log_.after(cursor.events)) {
    if (outbox.full()) return;
    outbox.push(missed->for_all);
    outbox.push(missed->private_to(cursor.audience));
    cursor.events = missed->tick;
  }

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
    for (const pb::Event& event : game().as_events()) append_event(bytes, event);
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
