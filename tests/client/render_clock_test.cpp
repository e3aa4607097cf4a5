#include "tickwire/render_clock.hpp"

#include <algorithm>
#include <optional>
#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace tickwire::client {
namespace {

struct Network {
  double delay = 0.05;
  double jitter = 0.02;
  double clock_rate = 1;  // Of the client's clock.
  double stall_from = 0;
  double stall_until = 0;
};

struct Frame {
  double time;   // On the server's clock.
  double speed;  // Of the picture; 1 is ideal.
  double lag;    // Behind the server.
};

/// Thirty seconds of 60 Hz snapshots over an ordered link.
std::vector<Frame> play(const Network& network, Interpolation mode, double fps, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution jitter(-network.jitter, network.jitter);
  const auto local = [&](double time) {
    return TimePoint(std::chrono::round<Clock::duration>(Seconds(1e6 + time * network.clock_rate)));
  };
  std::vector<Frame> frames;
  std::optional<RenderClock> clock;
  std::optional<double> drawn;
  Tick next = 0;
  double arrival = std::max(network.delay, network.stall_from == 0 ? network.stall_until : 0);
  for (int frame = 0; frame < 30 * fps; ++frame) {
    const double now = frame / fps;
    while (arrival <= now) {
      if (!clock) clock.emplace(60, next, local(arrival));
      clock->arrive(next++, local(arrival));
      arrival = std::max(arrival, static_cast<double>(next) / 60 + network.delay + jitter(random));
      if (arrival > network.stall_from) arrival = std::max(arrival, network.stall_until);
    }
    if (!clock) continue;
    const double tick = clock->advance(local(now), mode);
    if (drawn) frames.push_back({now, (tick - *drawn) / 60 * fps, now - tick / 60});
    drawn = tick;
  }
  return frames;
}

const std::vector<Network> kNetworks{{},
                                     {.stall_until = 2},
                                     {.clock_rate = 1.001},
                                     {.clock_rate = 0.999},
                                     {.stall_from = 5, .stall_until = 6},
                                     {.delay = 0.2, .jitter = 0.06}};

template <class Check>
void for_every_network(Interpolation mode, const Check& check) {
  for (const Network& network : kNetworks) {
    for (const unsigned fps : {30, 60, 144}) {
      SCOPED_TRACE(testing::Message()
                   << "network " << &network - kNetworks.data() << " at " << fps);
      check(network, play(network, mode, fps, fps));
    }
  }
}

TEST(RenderClock, NeverGoesBack) {
  for (const auto mode : {Interpolation::kLatest, Interpolation::kBuffered}) {
    for_every_network(mode, [](const Network&, const std::vector<Frame>& frames) {
      EXPECT_GE(std::ranges::min(frames, {}, &Frame::speed).speed, 0);
    });
  }
}

TEST(RenderClock, BufferedRunsEvenlyThreeSecondsAfterADisturbance) {
  for_every_network(Interpolation::kBuffered, [](const Network& network,
                                                 std::vector<Frame> frames) {
    std::erase_if(frames, [&](const Frame& frame) { return frame.time < network.stall_until + 3; });
    const auto uneven = std::ranges::count_if(
        frames, [](const Frame& frame) { return std::abs(frame.speed - 1) > 0.1; });
    EXPECT_LE(uneven * 100, frames.size());
    EXPECT_LT(std::ranges::max(frames, {}, &Frame::lag).lag, network.delay + network.jitter + 0.04);
  });
}

TEST(RenderClock, BufferedAddsLittleDelayOnASteadyLink) {
  const Frame last = play({.jitter = 0}, Interpolation::kBuffered, 60, 1).back();
  EXPECT_LT(last.lag, 0.05 + 1.0 / 60 + 0.005);
}

}  // namespace
}  // namespace tickwire::client
