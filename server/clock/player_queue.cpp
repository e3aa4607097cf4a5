#include "clock/player_queue.hpp"

#include <utility>

namespace tickwire {
namespace {

constexpr std::size_t kMaxBytes = 8 << 20;  // Some 50,000 inputs.

}  // namespace

PlayerQueue::Entry& PlayerQueue::add(std::size_t bytes) {
  bytes_ += sizeof(Entry) + bytes;
  if (size_ == entries_.size()) entries_.emplace_back();
  return entries_[size_++];
}

void PlayerQueue::push(PlayerId player, const pb::Input& input) {
  Entry& entry = add(input.ByteSizeLong());
  entry.player = player;
  entry.input = input;
}

void PlayerQueue::push(Sender sender, pb::Command command) {
  Entry& entry = add(command.SpaceUsedLong());
  entry.sender = sender;
  entry.command = std::make_unique<pb::Command>(std::move(command));
}

void PlayerQueue::clear() {
  for (Entry& entry : std::span(entries_).first(size_)) entry.command.reset();
  size_ = bytes_ = 0;
}

bool PlayerQueue::full() const { return bytes_ >= kMaxBytes; }

}  // namespace tickwire
