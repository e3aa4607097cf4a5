#include "stream/connection/subscription.hpp"

#include <algorithm>
#include <chrono>

namespace tickwire {
namespace {

using namespace std::chrono_literals;

// Unacknowledged time at which frames are held back, and at which they flow again. The first
// covers a round trip of a second, the wait for an acknowledgement and a burst of catch-up ticks.
constexpr auto kHoldAt = 1500ms;
constexpr auto kResumeAt = 500ms;

}  // namespace

Subscription::Subscription(Stream& stream, Audience audience, const Wishes& wishes,
                           std::uint64_t& resyncs)
    : stream_(stream),
      resyncs_(resyncs),
      cursor_(stream.start(audience, wishes.encoding, wishes.camera, wishes.view_radius)),
      probe_(wishes.answers_probes),
      pacer_(stream.tick_rate(), wishes.max_rate) {
  cursor_.first_coarse = pacer_.first_coarse();
}

void Subscription::pull(Outbox& outbox) {
  held_ = outruns_acks();
  if (held_) return;
  if (!cursor_.adrift) follow(outbox);
  if (cursor_.adrift) catch_up(outbox);
  if (!cursor_.adrift) pacer_.sent(newest_frame(), cursor_.tier);
}

void Subscription::follow(Outbox& outbox) {
  const Tick now = stream_.tick();
  // Without acknowledgements, the only sign of lag is a socket that was slow to take the last.
  if (!acked_ && newest_frame() < now) pacer_.delivered(newest_frame(), now);
  stream_.follow(pacer_.tier(), cursor_, outbox);
  if (!cursor_.adrift) return;
  pacer_.fell_behind(now);
  ++resyncs_;
}

void Subscription::catch_up(Outbox& outbox) {
  if (!stream_.has_budget()) return probe_.spoil();
  const std::size_t before = outbox.size();
  if (probe_.advance(stream_, cursor_, outbox)) stream_.restart(pacer_.tier(), cursor_, outbox);
  stream_.spend(outbox.size() - before);
}

void Subscription::pull_last_ticks(Outbox& outbox) {
  const bool would_wait = cursor_.tier > 0 || !cursor_.frame;
  if (would_wait && cursor_.frame < stream_.tick()) stream_.restart(0, cursor_, outbox);
}

// Kernel buffers hold many seconds of small frames, so a full socket would tell of lag too late.
bool Subscription::outruns_acks() const {
  if (!acked_) return false;
  // The ticks that a keyframe skipped were never sent, and so are not waited for.
  const auto unacked =
      static_cast<std::int64_t>(newest_frame() - std::max(*acked_, cursor_.keyframe));
  return unacked * 1s > (held_ ? kResumeAt : kHoldAt) * stream_.tick_rate();
}

bool Subscription::acknowledge(Tick tick) {
  if (tick <= acked_) return false;
  if (!acked_) pacer_.remeasure();
  acked_ = tick;
  pacer_.delivered(tick, stream_.tick());
  return true;
}

void Subscription::take_receipt(const pb::Receipt& receipt) {
  if (const std::optional<double> bandwidth = probe_.finish(receipt)) {
    pacer_.start(*bandwidth / stream_.full_bandwidth(cursor_), stream_.tick());
  }
}

void Subscription::set_camera(Vec3 position) {
  if (cursor_.view) cursor_.view->set_camera(position);
}

std::optional<pb::Checksum> Subscription::take_checksum() {
  if (!owes_checksum_ || checksum_tick_ == cursor_.frame) return std::nullopt;
  std::optional<pb::Checksum> checksum = stream_.checksum(cursor_);
  if (checksum) {
    owes_checksum_ = false;
    checksum_tick_ = cursor_.frame;
  }
  return checksum;
}

bool Subscription::lags() const {
  if (!cursor_.frame) return false;
  return held_ || pacer_.slowed() ||
         2 * (stream_.tick() - *cursor_.frame) > static_cast<Tick>(stream_.tick_rate());
}

}  // namespace tickwire
