#include "client-cli/proxy/lane.hpp"

#include <algorithm>

#include <gtest/gtest.h>

namespace tickwire::cli {
namespace {

using namespace std::chrono_literals;
using client::TimePoint;

constexpr TimePoint kLaneStart{1h};

TEST(Lane, DelaysWithinItsJitterAndKeepsTheOrder) {
  Lane lane({.delay = 50ms, .jitter = 20ms}, kLaneStart, 1);
  std::vector<int> delays;
  for (int ms = 0; ms < 10'100; ++ms) {
    if (ms < 10'000 && ms % 10 == 0)
      lane.push(std::string(1, ms / 10 % 100), kLaneStart + 1ms * ms);
    for (const char byte : lane.pop(kLaneStart + 1ms * ms)) {
      ASSERT_EQ(byte, delays.size() % 100);
      delays.push_back(ms - 10 * static_cast<int>(delays.size()));
    }
  }
  ASSERT_EQ(delays.size(), 1000);
  EXPECT_NEAR(std::ranges::min(delays), 32, 2);
  EXPECT_NEAR(std::ranges::max(delays), 69, 1);
}

TEST(Lane, CarriesItsBandwidthAndHoldsTheSenderUp) {
  Lane lane({.bytes_per_second = 100'000}, kLaneStart, 1);
  std::size_t sent = 0;
  std::size_t received = 0;
  for (TimePoint now = kLaneStart; now <= kLaneStart + 10s; now += 1ms) {
    const std::size_t room = lane.room(now);
    lane.push(std::string(room, 'x'), now);
    sent += room;
    received += lane.pop(now).size();
  }
  EXPECT_NEAR(received, 1'000'000, 1400);
  EXPECT_LE(sent - received, Lane::kQueueSize);
}

TEST(Lane, StallsAtTheEndOfEachPeriod) {
  Lane lane({.delay = 10ms, .stall = 1s, .stall_every = 5s}, kLaneStart, 1);
  for (const auto [sent, arrives] :
       {std::pair(3900ms, 3910ms), {4100ms, 5010ms}, {9999ms, 10010ms}}) {
    lane.push("x", kLaneStart + sent);
    EXPECT_EQ(lane.pop(kLaneStart + arrives - 1ms), "");
    EXPECT_EQ(lane.pop(kLaneStart + arrives + 1ms), "x");
  }
}

}  // namespace
}  // namespace tickwire::cli
