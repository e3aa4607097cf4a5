#include <gtest/gtest.h>

#include "client-cli/load/report.hpp"
#include "client-cli/load/summary.hpp"

namespace tickwire::cli {
namespace {

using namespace std::chrono_literals;
using client::TimePoint;

TEST(Histogram, QuantilesAreNeverLowAndUnderOnePercentHigh) {
  for (const auto unit : {1us, 17us, 100'000us}) {
    Histogram histogram;
    for (int i = 1; i <= 1000; ++i) histogram.add(i * unit);
    const double largest_ms = static_cast<double>(unit.count());
    for (const double share : {0.125, 0.5, 0.99}) {
      EXPECT_GE(histogram.quantile_ms(share), share * largest_ms);
      EXPECT_LT(histogram.quantile_ms(share), share * largest_ms * 1.01);
    }
    EXPECT_EQ(histogram.quantile_ms(1), largest_ms);
  }
  EXPECT_EQ(Histogram().quantile_ms(0.5), 0);
}

/// Ten seconds at 50 Hz: one client is steady, one joins late, one stalls and one is refused.
LoadResults mixed_run() {
  const TimePoint start;
  Tally tally(4, 20ms, start);
  tally.failed(3, "<b>\"full\" & busy");
  for (auto time = 20ms; time <= 10s; time += 20ms) {
    tally.snapshot(0, start + time);
    if (time >= 4s) tally.snapshot(1, start + time);
    if (time <= 5s) tally.snapshot(2, start + time);
    if (time % 1s == 0s) tally.sample(start + time);
  }
  return tally.finish(start + 10010ms);
}

TEST(Tally, CountsARateFromTheFirstSnapshotToTheEnd) {
  const LoadResults results = mixed_run();
  ASSERT_EQ(results.rates.size(), 3);
  EXPECT_NEAR(results.rates[0], 25, 0.1);
  EXPECT_NEAR(results.rates[1], 50, 1e-9);
  EXPECT_NEAR(results.rates[2], 50, 1e-9);
}

TEST(Tally, AStallThatNeverEndsShowsAsAGap) {
  const LoadResults results = mixed_run();
  EXPECT_NEAR(results.gaps.quantile_ms(0.99), 20, 0.2);
  EXPECT_EQ(results.gaps.quantile_ms(1), 5010);
}

TEST(LoadResults, AServersReasonStaysTextInJsonAndInTheReport) {
  const LoadResults results = mixed_run();
  EXPECT_TRUE(summary_json(results).ends_with(R"("failures":{"<b>\"full\" & busy":1}})"
                                              "\n"));
  const std::string page = html_report(results);
  EXPECT_NE(page.find("&lt;b>\"full\" &amp; busy"), std::string::npos);
  for (const char* unwanted : {"<b>", "<script", "src=", "href=", "nan", "inf"}) {
    EXPECT_EQ(page.find(unwanted), std::string::npos) << unwanted;
  }
}

}  // namespace
}  // namespace tickwire::cli
