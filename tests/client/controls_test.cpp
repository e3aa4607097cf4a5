#include "client-cli/play/controls.hpp"

#include <gtest/gtest.h>

namespace tickwire::cli {
namespace {

using namespace std::chrono_literals;

constexpr client::TimePoint kStart{1h};

TEST(Controls, AHeldKeyWalksWithoutABreakAndStopsSoonAfterItsRepeats) {
  Controls controls;
  for (auto time = 0ms; time <= 2s; time += 10ms) {
    const bool typed = time == 0ms || (time >= 500ms && time % 50ms == 0ms);
    ASSERT_EQ(controls.read(typed ? "w" : "", kStart + time).move, glm::vec2(0, -1));
  }
  EXPECT_EQ(controls.read("", kStart + 2150ms).move, glm::vec2(0));
}

TEST(Controls, ButtonsLastAFrameAndDoNotEndAWalk) {
  Controls controls;
  controls.read("dd", kStart);
  EXPECT_EQ(controls.read(" 3", kStart + 50ms).buttons, 0b1001);
  const client::Input later = controls.read("", kStart + 400ms);
  EXPECT_EQ(later.buttons, 0);
  EXPECT_EQ(later.move, glm::vec2(1, 0));
  EXPECT_EQ(controls.read("x", kStart + 410ms).move, glm::vec2(0));
}

}  // namespace
}  // namespace tickwire::cli
