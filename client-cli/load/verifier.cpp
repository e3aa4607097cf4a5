#include "client-cli/load/verifier.hpp"

#include <utility>

#include "proto/checksum.hpp"
#include "tickwire/session.hpp"

namespace tickwire::cli {
namespace {

// A checksum is at most a quarter of a second old, which at the highest tick rate is fewer.
constexpr std::size_t kTicksKept = 512;

}  // namespace

bool Verifier::add(pb::ServerMessage& message) {
  if (message.has_checksum()) expected_ = message.checksum();
  try {
    if (const auto update = assembler_.add(message, {})) apply(*update);
  } catch (const PackedError& error) {
    throw client::Closed(std::string("a frame could not be decoded: ").append(error.what()));
  }
  if (!expected_ || recent_sums_.empty() || recent_sums_.rbegin()->first < expected_->tick()) {
    return false;
  }
  const pb::Checksum expected = *expected_;
  expected_.reset();
  const auto own = recent_sums_.find(expected.tick());
  if (own == recent_sums_.end()) return false;  // That tick was skipped.
  if (own->second != expected.sum()) {
    throw client::Closed("the decoded world does not match the server's checksum");
  }
  return true;
}

void Verifier::apply(const client::Update& update) {
  if (update.keyframe) {
    bodies_.clear();
    sum_ = 0;
  }
  for (const BodyId id : update.removed) {
    if (const auto body = bodies_.extract(id)) sum_ -= body.mapped();
  }
  for (const BodyState& state : update.states) {
    const std::uint64_t fresh = checksum(state);
    sum_ += fresh - std::exchange(bodies_[state.id], fresh);
  }
  recent_sums_[update.tick] = sum_;
  if (recent_sums_.size() > kTicksKept) recent_sums_.erase(recent_sums_.begin());
}

}  // namespace tickwire::cli
