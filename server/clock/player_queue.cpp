#include "clock/player_queue.hpp"

#include <utility>

namespace tickwire {
namespace {

constexpr std::size_t kMaxBytes = 8 << 20;  // That is some 100,000 inputs.

}  // namespace

PlayerQueue::PlayerQueue() : nodes_(1), taken_(&nodes_.front()), newest_(&nodes_.front()) {}

PlayerQueue::Node& PlayerQueue::prepare(std::size_t bytes) {
  Node& newest = *newest_;
  if (newest.next == taken_) {
    nodes_.emplace_back().next = newest.next;
    newest.next = &nodes_.back();
  }
  newest.next->bytes_so_far = newest.bytes_so_far + sizeof(Node) + bytes;
  return *newest.next;
}

void PlayerQueue::push(PlayerId player, const PlainInput& input) {
  Node& node = prepare(0);
  node.player = player;
  node.input = input;
  newest_.store(&node, std::memory_order_release);
}

void PlayerQueue::push(Sender sender, pb::Command command) {
  Node& node = prepare(command.SpaceUsedLong());
  node.sender = sender;
  node.command = std::make_unique<pb::Command>(std::move(command));
  newest_.store(&node, std::memory_order_release);
}

bool PlayerQueue::full() const {
  return newest_.load()->bytes_so_far - taken_.load()->bytes_so_far >= kMaxBytes;
}

void PlayerQueue::drain(const std::function<void(const Entry&)>& take) {
  Node* const last = newest_;
  for (Node* node = taken_; node != last; node->command.reset()) {
    node = node->next;
    take(*node);
  }
  taken_ = last;
}

}  // namespace tickwire
