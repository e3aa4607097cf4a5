#include "clock/accumulator.hpp"

#include <random>

#include <gtest/gtest.h>

namespace tickwire {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

struct Tally {
  void wake_at(nanoseconds time) {
    dropped += accumulator.advance(time);
    std::int64_t now = 0;
    while (accumulator.take_step()) ++now;
    steps += now;
    most_at_once = std::max(most_at_once, now);
  }

  Accumulator accumulator{60};
  std::int64_t steps = 0;
  std::int64_t most_at_once = 0;
  std::int64_t dropped = 0;
};

nanoseconds end_of_frame(int frame, int rate) { return (frame * 1s + (rate - 1) * 1ns) / rate; }

TEST(Accumulator, TakesSixtyStepsASecondAtAnyFrameRate) {
  for (const auto& [rate, most_at_once] : {std::pair{144, 1}, {60, 1}, {30, 2}}) {
    Tally tally;
    for (int frame = 1; frame <= rate; ++frame) tally.wake_at(end_of_frame(frame, rate));
    EXPECT_EQ(tally.steps, 60);
    EXPECT_EQ(tally.most_at_once, most_at_once);
  }
}

TEST(Accumulator, CatchesUpOnAQuarterOfASecondAndDropsTheRest) {
  Tally tally;
  for (int frame = 1; frame <= 30; ++frame) tally.wake_at(end_of_frame(frame, 60));
  tally.wake_at(1s);
  EXPECT_EQ(tally.steps, 45);
  EXPECT_EQ(tally.most_at_once, 15);
  EXPECT_EQ(tally.dropped, 15);
}

TEST(Accumulator, DoesNotDriftInThirtyDaysOfIrregularWakeUps) {
  constexpr auto kEnd = 30 * 24h;
  std::minstd_rand random(1);
  Tally tally;
  for (nanoseconds now = 0s; now < kEnd; now += nanoseconds(random() % 240'000'000)) {
    tally.wake_at(now);
  }
  tally.wake_at(kEnd);
  EXPECT_EQ(tally.steps, kEnd / 1s * 60);
  EXPECT_EQ(tally.dropped, 0);
}

TEST(Accumulator, NamesTheExactNanosecondOfTheNextStepEvenAfterYears) {
  for (const int rate : {1, 7, 60, 144, 1000}) {
    Accumulator accumulator(rate);
    accumulator.advance(std::chrono::years{20});
    while (accumulator.take_step()) continue;
    for (int i = 0; i < 2 * rate; ++i) {
      const nanoseconds due = accumulator.next_due();
      accumulator.advance(due - 1ns);
      ASSERT_FALSE(accumulator.take_step());
      accumulator.advance(due);
      ASSERT_TRUE(accumulator.take_step());
    }
  }
}

}  // namespace
}  // namespace tickwire
