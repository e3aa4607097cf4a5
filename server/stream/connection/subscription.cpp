#include "stream/connection/subscription.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <utility>

#include "stream/interest/view.hpp"

namespace tickwire {
namespace {

using namespace std::chrono_literals;

// Frames are held back once so much time is unacknowledged, and flow again at the second. The first
// covers a round trip of a second, the wait for an acknowledgement and a burst of catch-up ticks.
constexpr auto kHoldAt = 1500ms;
constexpr auto kResumeAt = 500ms;
// Each probe is a packet of its own on a link that has little room.
constexpr Tick kMostProbesASecond = 8;

}  // namespace

Subscription::Subscription(Stream& stream, Audience audience, const Wishes& wishes,
                           std::shared_ptr<SeatProgress> seat, std::uint64_t& resyncs)
    : stream_(stream),
      resyncs_(resyncs),
      cursor_(stream.start(audience, wishes, seat.get())),
      seat_(std::move(seat)),
      probe_(wishes.answers_probes),
      pacer_(stream.tick_rate(), wishes.max_rate, wishes.encoding == pb::PACKED) {
  cursor_.first_coarse = pacer_.first_coarse();
}

Subscription::~Subscription() {
  if (seat_ && cursor_.received) seat_->received = *cursor_.received;
}

void Subscription::pull(Outbox& outbox) {
  pacer_.review(stream_.tick());
  held_ = outruns_acks();
  if (held_) return;
  if (!cursor_.needs_keyframe) follow(outbox);
  if (cursor_.needs_keyframe) catch_up(outbox);
  if (!cursor_.needs_keyframe) pacer_.sent(newest_frame(), cursor_.tier);
}

void Subscription::follow(Outbox& outbox) {
  const Tick now = stream_.tick();
  const Tick before = newest_frame();
  // Without acknowledgements, the only sign of lag is a socket that was slow to take the last.
  if (const Tick due = before + spacing_of(cursor_.tier); !acked_ && due <= now) {
    pacer_.delivered(due, now);
  }
  stream_.follow(pacer_.tier(), cursor_, outbox);
  if (cursor_.needs_keyframe) {
    pacer_.fell_behind(now);
    ++resyncs_;
  } else if (newest_frame() != before) {
    probe_.end_pair(outbox);
  } else if (pacer_.slowed() && cursor_.tier > 0) {
    const Tick period = std::bit_ceil(stream_.tick_rate() / kMostProbesASecond);
    if ((now + 1) % std::max(period, spacing_of(cursor_.tier)) == 0) probe_.begin_pair(outbox);
  }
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
  if (!acked_) pacer_.expect_acknowledgements();
  cursor_.received = acked_ = tick;
  pacer_.delivered(tick, stream_.tick());
  return true;
}

void Subscription::take_receipt(const pb::Receipt& receipt) {
  if (!probe_.holds_frames() && receipt.seconds() >= 0) pacer_.probed(receipt.seconds());
  if (const std::optional<double> bandwidth = probe_.take_receipt(receipt)) {
    pacer_.start(stream_.full_bandwidth(cursor_) / std::max(*bandwidth, 1.0), stream_.tick());
  }
}

float Subscription::view_radius() const { return cursor_.view ? cursor_.view->radius() : 0; }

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
