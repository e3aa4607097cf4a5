#include "stream/pacing/bandwidth_probe.hpp"

#include <string>
#include <utility>

namespace tickwire {
namespace {

// Definitions that fit a packet or so arrive all at once, and are not worth a round trip.
constexpr std::size_t kLeastWorthProbing = 1600;
// These are in seconds. Jitter can hold up the last few bytes for a while, but it seldom parts
// packets that were sent together.
constexpr float kLongEnough = 0.06F;
constexpr float kLongEnoughForAPacket = 0.002F;
constexpr std::size_t kSmallPacket = 512;

}  // namespace

void BandwidthProbe::send(bool last, Outbox& outbox) {
  pb::Probe probe;
  probe.set_last(last);
  std::string bytes;
  append_server_message(bytes, pb::ServerMessage::kProbeFieldNumber, probe);
  outbox.push(share(std::move(bytes)));
  if (last) ++unanswered_;
}

bool BandwidthProbe::advance(Stream& stream, Cursor& cursor, Outbox& outbox) {
  if (step_ == Step::kDue) {
    step_ = stream.definitions_size() < kLeastWorthProbing ? Step::kOver : Step::kSending;
    if (step_ == Step::kSending) send(/*last=*/false, outbox);
  }
  if (step_ == Step::kSending && stream.define(cursor, outbox)) {
    step_ = Step::kSent;
    send(/*last=*/true, outbox);
  }
  return step_ != Step::kSending && step_ != Step::kSent;
}

void BandwidthProbe::begin_pair(Outbox& outbox) {
  if (step_ != Step::kOver) return;
  step_ = Step::kInPair;
  send(/*last=*/false, outbox);
}

void BandwidthProbe::end_pair(Outbox& outbox) {
  if (step_ != Step::kInPair) return;
  step_ = Step::kOver;
  send(/*last=*/true, outbox);
}

std::optional<double> BandwidthProbe::take_receipt(const pb::Receipt& receipt) {
  --unanswered_;
  if (step_ != Step::kSent) return std::nullopt;
  step_ = Step::kOver;
  const float least = receipt.bytes() >= kSmallPacket ? kLongEnoughForAPacket : kLongEnough;
  if (spoiled_ || !(receipt.seconds() >= least)) return std::nullopt;
  return static_cast<double>(receipt.bytes()) / receipt.seconds();
}

}  // namespace tickwire
