#include "stream/pacing/probe.hpp"

#include <string>
#include <utility>

namespace tickwire {
namespace {

// Definitions that fit a packet or so arrive all at once, and are not worth a round trip.
constexpr std::size_t kLeastWorthProbing = 1600;
// In seconds. Jitter can hold up the last few bytes for a while, but it seldom parts packets that
// were sent together.
constexpr float kLongEnough = 0.06F;
constexpr float kLongEnoughForAPacket = 0.002F;
constexpr std::size_t kSmallPacket = 512;

SharedBytes probe_message(bool last) {
  pb::Probe probe;
  probe.set_last(last);
  std::string bytes;
  append_server_message(bytes, pb::ServerMessage::kProbeFieldNumber, probe);
  return share(std::move(bytes));
}

}  // namespace

bool Probe::advance(Stream& stream, Cursor& cursor, Outbox& outbox) {
  if (step_ == Step::kDue) {
    step_ = stream.definitions_size() < kLeastWorthProbing ? Step::kOver : Step::kSending;
    if (step_ == Step::kSending) outbox.push(probe_message(false));
  }
  if (step_ == Step::kSending && stream.define(cursor, outbox)) {
    step_ = Step::kSent;
    outbox.push(probe_message(true));
  }
  return step_ == Step::kOver;
}

std::optional<double> Probe::finish(const pb::Receipt& receipt) {
  step_ = Step::kOver;
  const float least = receipt.bytes() >= kSmallPacket ? kLongEnoughForAPacket : kLongEnough;
  if (spoiled_ || !(receipt.seconds() >= least)) return std::nullopt;
  return static_cast<double>(receipt.bytes()) / receipt.seconds();
}

}  // namespace tickwire
