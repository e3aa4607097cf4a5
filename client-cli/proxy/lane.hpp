#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <random>
#include <string>
#include <string_view>

#include "tickwire/time.hpp"

namespace tickwire::cli {

/// What a link does to each direction.
struct LinkConditions {
  client::Seconds delay{0};
  client::Seconds jitter{0};        // Each delay differs by up to this much, either way.
  double bytes_per_second = 0;      // Zero for no cap.
  client::Seconds stall{0};         // Nothing gets through for this long,
  client::Seconds stall_every{10};  // at the end of each such period.
  double loss = 0;                  // This share of the packets has to be sent again.
};

/// One direction of a link. Like TCP it loses nothing and keeps the order, so what is late holds up
/// what follows. It has no socket and no clock.
class Lane {
 public:
  /// What may wait to get onto the link, as in a router's queue.
  static constexpr std::size_t kQueueSize = 64 << 10;

  /// Stalls count from `start`.
  Lane(const LinkConditions& conditions, client::TimePoint start, unsigned seed);

  /// What is on its way already keeps the old ones.
  void set_conditions(const LinkConditions& conditions) { conditions_ = conditions; }

  /// How much more it takes for now.
  [[nodiscard]] std::size_t room(client::TimePoint now) const;
  void push(std::string_view bytes, client::TimePoint now);
  /// Everything that has arrived by now.
  std::string pop(client::TimePoint now);
  /// Nothing if it is empty.
  [[nodiscard]] std::optional<client::TimePoint> next_arrival() const;

 private:
  struct Packet {
    std::string bytes;
    client::TimePoint departure;
    client::TimePoint arrival;
  };

  client::Seconds retransmissions();
  [[nodiscard]] client::TimePoint after_stall(client::TimePoint time) const;

  LinkConditions conditions_;
  client::TimePoint start_;
  std::minstd_rand random_;
  std::deque<Packet> packets_;
  std::size_t size_ = 0;
  client::TimePoint free_at_;
};

}  // namespace tickwire::cli
