#include "client-cli/load/verifier.hpp"

#include <utility>

#include "proto/wire/checksum.hpp"
#include "tickwire/session.hpp"

namespace tickwire::cli {

bool Verifier::add(pb::ServerMessage& message) {
  try {
    if (const auto update = assembler_.add(message, {})) apply(*update);
  } catch (const PackedError& error) {
    throw client::Closed(std::string("a frame could not be decoded: ").append(error.what()));
  }
  if (!message.has_checksum()) return false;
  if (message.checksum().tick() != tick_ || message.checksum().sum() != sum_) {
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
  tick_ = update.tick;
}

}  // namespace tickwire::cli
