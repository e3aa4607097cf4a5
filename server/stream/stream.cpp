#include "stream/stream.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "proto/checksum.hpp"

namespace tickwire {
namespace {

// Half a second outlasts a burst of catch-up ticks. Anyone further behind wants the present.
Tick history_length(int tick_rate) { return std::max(tick_rate / 2, 2); }

std::string definitions_after(const Mirror& mirror, Mirror::Revision revision) {
  std::string bytes;
  const auto& all = mirror.definitions();
  for (auto next = all.upper_bound(revision); next != all.end(); ++next) bytes += *next->second;
  return bytes;
}

}  // namespace

Stream::Stream(const Snapshot& first, int tick_rate)
    : tick_rate_(tick_rate), history_(history_length(tick_rate)) {
  mirror_.apply(first);
}

void Stream::publish(const Snapshot& snapshot) {
  const Tick previous = tick();
  const Mirror::Revision previous_revision = mirror_.revision();
  mirror_.apply(snapshot);
  headers_.encode(snapshot.players);
  game_state_.reset();
  const EventLog::Entry events = event_log_.add(snapshot);

  for (std::optional<Chain>& chain : chains_) {
    if (chain && tick() - chain->last_pulled > history_) chain.reset();
    if (!chain) continue;
    std::string bytes = definitions_after(mirror_, previous_revision);
    if (events && events->for_all) bytes += *events->for_all;
    const std::size_t frame_start = bytes.size();
    chain->encoder->append_frame(bytes, snapshot);
    chain->links.push_back(
        {previous, tick(), mirror_.revision(), share(std::move(bytes)), frame_start, events});
    if (chain->links.size() > history_) chain->links.pop_front();
    chain->keyframe.reset();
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

void Stream::pull(pb::Encoding encoding, Cursor& cursor, Outbox& outbox) {
  if (cursor.frame == tick()) return;
  std::optional<Chain>& chain = chains_.at(encoding);
  if (!chain) chain = Chain{.encoder = make_frame_encoder(encoding, mirror_)};
  chain->last_pulled = tick();
  if (!follow(*chain, cursor, outbox)) restart(*chain, cursor, outbox);
}

bool Stream::follow(const Chain& chain, Cursor& cursor, Outbox& outbox) const {
  // From the back, where nearly every client is.
  const auto found = std::find_if(chain.links.rbegin(), chain.links.rend(),
                                  [&](const Link& link) { return link.after == cursor.frame; });
  if (found == chain.links.rend()) return false;
  for (auto link = std::prev(found.base()); link != chain.links.end() && !outbox.full(); ++link) {
    outbox.push(link->bytes, 0, link->frame_start);
    if (link->events) outbox.push(link->events->private_to(cursor.audience));
    if (link->tick == tick()) headers_.push(cursor.audience.player, outbox);
    outbox.push(link->bytes, link->frame_start);
    cursor.frame = cursor.events = link->tick;
    cursor.definitions = link->definitions;
  }
  return true;
}

// A large world takes many pulls and moves on meanwhile, so the keyframe is chosen last.
void Stream::restart(Chain& chain, Cursor& cursor, Outbox& outbox) {
  const auto& definitions = mirror_.definitions();
  for (auto next = definitions.upper_bound(cursor.definitions); next != definitions.end(); ++next) {
    if (outbox.full()) return;
    outbox.push(next->second);
    cursor.definitions = next->first;
  }

  if (!cursor.frame) introduce(cursor, outbox);
  for (const EventLog::Entry& missed : event_log_.after(cursor.events)) {
    if (outbox.full()) return;
    outbox.push(missed->for_all);
    outbox.push(missed->private_to(cursor.audience));
    cursor.events = missed->tick;
  }

  if (!chain.keyframe) {
    std::string bytes;
    chain.encoder->append_keyframe(bytes);
    chain.keyframe = share(std::move(bytes));
  }
  headers_.push(cursor.audience.player, outbox);
  outbox.push(chain.keyframe);
  cursor.frame = cursor.keyframe = cursor.events = tick();
  cursor.definitions = mirror_.revision();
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
