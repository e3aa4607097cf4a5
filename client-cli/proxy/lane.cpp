#include "client-cli/proxy/lane.hpp"

#include <algorithm>
#include <cmath>

namespace tickwire::cli {
namespace {

using client::Seconds;
using client::TimePoint;

constexpr std::size_t kPacketSize = 1400;
// As TCP's window does, this bounds what a long delay holds.
constexpr std::size_t kMostInFlight = 4 << 20;
// TCP resends a packet a round trip after the next few have gone out.
constexpr Seconds kLossDetection{0.04};

TimePoint later(TimePoint time, Seconds by) {
  return time + std::chrono::round<client::Clock::duration>(by);
}

}  // namespace

Lane::Lane(const LinkConditions& conditions, TimePoint start, unsigned seed)
    : conditions_(conditions), start_(start), random_(seed), free_at_(start) {}

std::size_t Lane::room(TimePoint now) const {
  std::size_t queued = 0;
  for (auto packet = packets_.rbegin(); packet != packets_.rend() && packet->departure > now;
       ++packet) {
    queued += packet->bytes.size();
  }
  return size_ >= kMostInFlight ? 0 : kQueueSize - std::min(queued, kQueueSize);
}

void Lane::push(std::string_view bytes, TimePoint now) {
  // One write meets one state of the network, or a large one would always get the worst delay.
  const Seconds delay = std::max(
      conditions_.delay + conditions_.jitter * std::uniform_real_distribution(-1.0, 1.0)(random_),
      Seconds{0});
  size_ += bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += kPacketSize) {
    const std::string_view part = bytes.substr(at, kPacketSize);
    const double rate = conditions_.bytes_per_second;
    const Seconds sending(rate > 0 ? static_cast<double>(part.size()) / rate : 0);
    free_at_ = after_stall(later(std::max(free_at_, now), sending));
    packets_.push_back({std::string(part), free_at_, later(free_at_, delay + retransmissions())});
  }
}

Seconds Lane::retransmissions() {
  Seconds wait{0};
  while (conditions_.loss > 0 && std::bernoulli_distribution(conditions_.loss)(random_)) {
    wait += 2 * conditions_.delay + kLossDetection;
  }
  return wait;
}

std::string Lane::pop(TimePoint now) {
  std::string bytes;
  for (; !packets_.empty() && packets_.front().arrival <= now; packets_.pop_front()) {
    bytes += packets_.front().bytes;
  }
  size_ -= bytes.size();
  return bytes;
}

std::optional<TimePoint> Lane::next_arrival() const {
  return packets_.empty() ? std::nullopt : std::optional(packets_.front().arrival);
}

TimePoint Lane::after_stall(TimePoint time) const {
  const double period = conditions_.stall_every.count();
  const Seconds left(period - std::fmod(Seconds(time - start_).count(), period));
  return left <= conditions_.stall ? later(time, left) : time;
}

}  // namespace tickwire::cli
