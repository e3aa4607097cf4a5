#include "room/players/input_queue.hpp"

#include <limits>
#include <random>

#include <gmock/gmock.h>

namespace tickwire {
namespace {

using testing::ElementsAre;

PlainInput walking(std::uint32_t sequence, std::uint32_t buttons = 0) {
  return {.sequence = sequence, .buttons = buttons, .move = {0, -1}};
}

/// A client and an ordered link, in virtual time that counts ticks.
struct Link {
  struct Outcome {
    double exact = 0;  // The share of ticks that applied the very next input.
    double median = 0;
    double p99 = 0;  // Ticks from an input's arrival to the tick that applied it or a later one.
  };

  template <class Delay>
  Outcome run(int ticks, double interval, Delay delay) {
    std::vector<double> waits;
    int exact = 0;
    for (const int end = now + ticks; now < end; ++now) {
      for (; sent_at <= now; sent_at += interval) {
        arrivals.push_back(std::max(arrivals.back(), sent_at + delay(sent_at)));
      }
      for (; arrived + 1 < arrivals.size() && arrivals[arrived + 1] <= now; ++arrived) {
        queue.push(walking(arrived + 1));
      }
      const std::optional<PlainInput> input = queue.pop();
      if (!input) continue;
      EXPECT_GT(input->sequence, applied);
      exact += input->sequence == applied + 1 ? 1 : 0;
      while (applied < input->sequence) waits.push_back(now - arrivals[++applied]);
    }
    std::ranges::sort(waits);
    return {1.0 * exact / ticks, waits.at(waits.size() / 2), waits.at(waits.size() * 99 / 100)};
  }

  auto jitter(double least, double most) {
    return [=, this](double) { return std::uniform_real_distribution(least, most)(random); };
  }

  InputQueue queue{60};
  std::mt19937 random{1};
  std::vector<double> arrivals{0};  // By sequence number.
  std::uint32_t arrived = 0;
  std::uint32_t applied = 0;
  double sent_at = 0;
  int now = 0;
};

std::vector<std::uint32_t> drain_buttons(InputQueue& queue) {
  std::vector<std::uint32_t> buttons;
  while (queue.size() > 0) buttons.push_back(queue.pop()->buttons);
  return buttons;
}

TEST(InputQueue, OnLoopbackInputShowsWithinTwoTicksAtAnyRateAndPhase) {
  for (const double hertz : {10.0, 30.0, 59.9, 60.0, 60.1, 144.0, 1000.0}) {
    for (int phase = 0; phase < 20; ++phase) {
      Link link{.sent_at = phase / 20.0};
      EXPECT_LT(link.run(3600, 60 / hertz, link.jitter(0, 0.1)).p99, 2) << hertz << " " << phase;
    }
  }
}

TEST(InputQueue, OnALinkThatJittersEachInputGetsItsOwnTick) {
  for (const double swing : {0.1, 0.6, 1.2, 2.4}) {  // 50 +/- 20 ms is 3 +/- 1.2 ticks.
    for (int phase = 0; phase < 10; ++phase) {
      Link link{.sent_at = phase / 10.0};
      link.run(180, 1, link.jitter(3 - swing, 3 + swing));
      const Link::Outcome outcome = link.run(3600, 1, link.jitter(3 - swing, 3 + swing));
      EXPECT_GT(outcome.exact, 0.99) << swing << " " << phase;
      EXPECT_LE(outcome.p99, 2 * swing + 2) << swing << " " << phase;
    }
  }
}

TEST(InputQueue, AClientThatSendsSeveralInputsAFrameLosesNone) {
  Link link;
  const auto until_the_next_frame = [](double sent) { return 3 - std::fmod(sent, 3); };
  link.run(60, 1, until_the_next_frame);
  EXPECT_EQ(link.run(3600, 1, until_the_next_frame).exact, 1);
}

TEST(InputQueue, TheDelayGoesWhenTheJitterDoes) {
  Link link{.sent_at = 0.5};
  EXPECT_GT(link.run(600, 1, link.jitter(0, 6)).p99, 3);
  link.run(400, 1, link.jitter(0, 0.1));
  EXPECT_LT(link.run(600, 1, link.jitter(0, 0.1)).p99, 1);
}

// A lost packet holds up those behind it for a little over a round trip.
TEST(InputQueue, LostPacketsLeaveTheOtherInputsAsQuickAsTheyWere) {
  for (const double loss : {0.01, 0.02}) {
    for (const double stall : {4.0, 6.0, 8.0, 14.0}) {
      Link link{.sent_at = 0.5};
      const auto lossy = [&](double) {
        return std::bernoulli_distribution(loss)(link.random) ? stall : 0;
      };
      if (loss > 0.01 && stall < 6) continue;  // So many short stalls are jitter.
      EXPECT_LT(link.run(7200, 1, lossy).median, 1) << loss << " " << stall;
    }
  }
}

TEST(InputQueue, AStallLeavesNoBacklog) {
  for (const double stall : {3.0, 7.0, 25.0}) {
    Link link{.sent_at = 0.5};
    link.run(131, 1, [&](double sent) { return sent == 100.5 ? stall : 0; });
    EXPECT_LE(link.queue.size(), 1) << stall;
  }
}

TEST(InputQueue, ALoneHiccupAddsNoDelayAndASecondOneDoes) {
  Link link{.sent_at = 0.5};
  const auto hiccup_at = [](double when) {
    return [=](double sent) { return sent == when ? 2 : 0; };
  };
  link.run(110, 1, hiccup_at(100.5));
  EXPECT_LT(link.run(300, 1, link.jitter(0, 0.1)).p99, 1);
  link.run(20, 1, hiccup_at(420.5));
  EXPECT_LT(link.run(60, 1, link.jitter(0, 0.1)).p99, 1);
  link.run(20, 1, hiccup_at(500.5));
  EXPECT_GT(link.run(60, 1, link.jitter(0, 0.1)).p99, 1);
}

TEST(InputQueue, AppliesInOrderAndAtMostOnceAlsoWhenTheNumbersWrap) {
  InputQueue queue(60);
  std::vector<std::uint32_t> applied;
  for (const std::uint32_t sequence : {0xFFFFFFFEU, 0xFFFFFFFEU, 0xFFFFFFFFU, 2U, 1U, 3U}) {
    queue.push(walking(sequence));
    if (const auto input = queue.pop()) applied.push_back(input->sequence);
  }
  EXPECT_THAT(applied, ElementsAre(0xFFFFFFFE, 0xFFFFFFFF, 2, 3));
}

TEST(InputQueue, MergingKeepsEveryPressWithItsAim) {
  InputQueue queue(60);
  for (std::uint32_t i = 1; i <= 1000; ++i) {
    PlainInput input = walking(i, i == 100 || i == 700 ? 4 : 0);
    input.look.x = static_cast<float>(i);
    queue.push(input);
  }
  EXPECT_EQ(queue.pop()->look.x, 100);
  EXPECT_THAT(drain_buttons(queue), ElementsAre(0, 4, 0));
}

TEST(InputQueue, MergingKeepsATapOfADirection) {
  InputQueue queue(60);
  for (const PlainInput& input : {PlainInput{1}, walking(2), PlainInput{3}}) queue.push(input);
  EXPECT_TRUE(queue.pop()->moves());
  EXPECT_FALSE(queue.pop()->moves());
}

TEST(InputQueue, AFloodOfPressesIsBoundedAndStillShowsEveryButton) {
  InputQueue queue(60);
  queue.push(walking(1, 8));
  for (std::uint32_t i = 2; i < 10'000; ++i) queue.push(walking(i, 1 + i % 2));
  EXPECT_LE(queue.size(), 16);
  EXPECT_EQ(drain_buttons(queue).front(), 8 + 2 + 1);
}

TEST(InputQueue, HeldInputLapsesInHalfASecondOnce) {
  for (const int tick_rate : {20, 60, 240}) {
    InputQueue queue(tick_rate);
    queue.push({.sequence = 7, .buttons = 1, .move = {1, 0}, .look = {2, 0}});
    queue.pop();
    for (int tick = 1; tick < tick_rate / 2; ++tick) EXPECT_FALSE(queue.pop());
    const PlainInput lapsed = queue.pop().value();
    EXPECT_FALSE(lapsed.moves() || lapsed.buttons != 0);
    EXPECT_EQ(lapsed.look.x, 2);
    EXPECT_EQ(lapsed.sequence, 7);
    EXPECT_FALSE(queue.pop());
  }
}

TEST(PlainInput, ClampsWhatAClientSendsAndRefusesWhatIsNoPair) {
  pb::Input message;
  message.add_move(1e30F);
  message.set_view_tick(std::nan(""));
  EXPECT_EQ(PlainInput::from(message).value().move, glm::vec2(1, 0));
  EXPECT_EQ(PlainInput::from(message).value().view_tick, 0);
  message.add_look(std::numeric_limits<float>::infinity());
  EXPECT_FALSE(PlainInput::from(message));
  message.set_look(0, 1);
  for (const float number : {0.F, 0.F}) message.add_move(number);
  EXPECT_FALSE(PlainInput::from(message));
}

}  // namespace
}  // namespace tickwire
