#include "stream/probe.hpp"

#include <string>
#include <utility>

namespace tickwire {
namespace {

// Definitions that fit a packet or so arrive all at once, and are not worth a round trip.
constexpr std::size_t kLeastWorthProbing = 1600;
// In seconds. Anything quicker may be no more than jitter.
constexpr float kLeastTelling = 0.06F;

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
  if (step_ == Step::kSending) {
    const std::size_t before = outbox.size();
    if (stream.define(cursor, outbox)) step_ = Step::kSent;
    sent_ += outbox.size() - before;
    if (step_ == Step::kSent) outbox.push(probe_message(true));
  }
  return step_ == Step::kOver;
}

std::optional<Probe::Bandwidth> Probe::finish(const pb::Receipt& receipt) {
  step_ = Step::kOver;
  if (spoiled_) return std::nullopt;
  if (!(receipt.seconds() >= kLeastTelling)) {
    return Bandwidth{static_cast<double>(sent_) / kLeastTelling, true};
  }
  return Bandwidth{static_cast<double>(receipt.bytes()) / receipt.seconds(), false};
}

}  // namespace tickwire
