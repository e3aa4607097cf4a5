#include "clock/player_queue.hpp"

#include <utility>

namespace tickwire {
namespace {

constexpr std::size_t kMaxBytes = 8 << 20;  // Some 50,000 inputs.

}  // namespace

PlayerQueue::PlayerQueue() : links_(1), taken_(&links_.front()), newest_(&links_.front()) {}

PlayerQueue::Link& PlayerQueue::prepare(std::size_t bytes) {
  Link& newest = *newest_;
  if (newest.next == taken_) {
    links_.emplace_back().next = newest.next;
    newest.next = &links_.back();
  }
  newest.next->bytes_so_far = newest.bytes_so_far + sizeof(Link) + bytes;
  return *newest.next;
}

void PlayerQueue::push(PlayerId player, const pb::Input& input) {
  Link& link = prepare(input.ByteSizeLong());
  link.player = player;
  link.input = input;
  newest_.store(&link, std::memory_order_release);
}

void PlayerQueue::push(Sender sender, pb::Command command) {
  Link& link = prepare(command.SpaceUsedLong());
  link.sender = sender;
  link.command = std::make_unique<pb::Command>(std::move(command));
  newest_.store(&link, std::memory_order_release);
}

bool PlayerQueue::full() const {
  return newest_.load()->bytes_so_far - taken_.load()->bytes_so_far >= kMaxBytes;
}

void PlayerQueue::drain(const std::function<void(const Entry&)>& take) {
  Link* const last = newest_;
  for (Link* link = taken_; link != last; link->command.reset()) {
    link = link->next;
    take(*link);
  }
  taken_ = last;
}

}  // namespace tickwire
