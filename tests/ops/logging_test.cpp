#include "ops/logging.hpp"

#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::MatchesRegex;

std::vector<std::string> logged(const std::string& format, const std::function<void()>& write) {
  testing::internal::CaptureStderr();
  {
    const BackgroundLog log("info", format);
    write();
  }
  return lines(testing::internal::GetCapturedStderr());
}

TEST(Log, IsOneJsonObjectALineWhateverTheText) {
  const auto log = logged("json", [] {
    spdlog::debug("left out");
    spdlog::warn("{}", "a \"b\"\n\\ é \xFF {}");
  });
  ASSERT_THAT(log, ElementsAre(EndsWith(R"(","level":"warning","message":"a \"b\"\n\\ é � {}"})")));
  EXPECT_THAT(log[0], MatchesRegex(R"(\{"time":"[0-9-]{10}T[0-9:.]{12}Z",.*)"));
}

TEST(Log, CutsAFloodShortWithoutHidingOtherLevels) {
  const auto log = logged("text", [] {
    for (int i = 1; i <= 900; ++i) spdlog::warn("line {}", i);
    spdlog::error("news");
  });
  ASSERT_EQ(log.size(), 502);
  EXPECT_THAT(log[499], EndsWith("Z warning line 500"));
  EXPECT_THAT(log[500], EndsWith("over 500 warning lines in 5 s; leaving out the rest"));
  EXPECT_THAT(log[501], EndsWith("Z error news"));
}

}  // namespace
}  // namespace tickwire::test
