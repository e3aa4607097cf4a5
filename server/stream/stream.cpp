#include "stream/stream.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tickwire {
namespace {

// Some 60,000 contacts: how many events a stalled client can miss and still be given them all.
constexpr std::size_t kMaxEventLog = 4 << 20;
constexpr std::size_t kEventLogOverhead = 128;  // The memory of one entry, beyond its bytes.

// Half a second outlasts a burst of catch-up ticks. Anyone further behind wants the present.
Tick history_length(int tick_rate) { return std::max(tick_rate / 2, 2); }

std::string encode_events(const Snapshot& snapshot) {
  std::string bytes;
  for (const pb::Event& event : snapshot.events) {
    append_server_message(bytes, pb::ServerMessage::kEventFieldNumber, event);
  }
  return bytes;
}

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
  std::string events = encode_events(snapshot);

  for (std::optional<Chain>& chain : chains_) {
    if (chain && tick() - chain->last_pulled > history_) chain.reset();
    if (!chain) continue;
    std::string bytes = definitions_after(mirror_, previous_revision) + events;
    chain->encoder->append_frame(bytes, snapshot);
    chain->links.push_back({previous, tick(), mirror_.revision(), share(std::move(bytes))});
    if (chain->links.size() > history_) chain->links.pop_front();
    chain->keyframe.reset();
  }
  if (!events.empty()) log_events(std::move(events));
}

void Stream::log_events(std::string bytes) {
  // Room is made first, so that the newest tick's events are kept however many there are.
  for (; event_log_size_ > kMaxEventLog; event_log_.pop_front()) {
    event_log_size_ -= event_log_.front().bytes->size() + kEventLogOverhead;
    newest_lost_events_ = event_log_.front().tick;
  }
  bytes.shrink_to_fit();
  event_log_size_ += bytes.size() + kEventLogOverhead;
  event_log_.push_back({tick(), share(std::move(bytes))});
}

void Stream::pull(pb::Encoding encoding, Cursor& cursor, Outbox& outbox) {
  if (cursor.frame == tick()) return;
  std::optional<Chain>& chain = chains_.at(encoding);
  if (!chain) chain = Chain{.encoder = make_frame_encoder(encoding, mirror_)};
  chain->last_pulled = tick();
  if (!follow(*chain, cursor, outbox)) restart(*chain, cursor, outbox);
}

bool Stream::follow(const Chain& chain, Cursor& cursor, Outbox& outbox) {
  // From the back, where nearly every client is.
  const auto found = std::find_if(chain.links.rbegin(), chain.links.rend(),
                                  [&](const Link& link) { return link.after == cursor.frame; });
  if (found == chain.links.rend()) return false;
  for (auto link = std::prev(found.base()); link != chain.links.end() && !outbox.full(); ++link) {
    outbox.push(link->bytes);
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

  if (!cursor.frame) cursor.events = tick();  // A newcomer has missed nothing.
  auto missed = std::ranges::upper_bound(event_log_, cursor.events, {}, &TickEvents::tick);
  for (; missed != event_log_.end(); ++missed) {
    if (outbox.full()) return;
    outbox.push(missed->bytes);
    cursor.events = missed->tick;
  }

  if (!chain.keyframe) {
    std::string bytes;
    chain.encoder->append_keyframe(bytes);
    chain.keyframe = share(std::move(bytes));
  }
  outbox.push(chain.keyframe);
  cursor = {
      .frame = tick(), .keyframe = tick(), .events = tick(), .definitions = mirror_.revision()};
}

}  // namespace tickwire
