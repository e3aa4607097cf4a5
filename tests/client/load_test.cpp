#include <gmock/gmock.h>

#include "client-cli/load/report.hpp"
#include "client-cli/load/saved.hpp"
#include "client-cli/load/tally.hpp"
#include "client-cli/load/verifier.hpp"
#include "common/text/input_error.hpp"
#include "proto/json/json.hpp"
#include "proto/wire/checksum.hpp"
#include "tickwire/session.hpp"

namespace tickwire::cli {
namespace {

using namespace std::chrono_literals;
using client::TimePoint;
using testing::AllOf;
using testing::HasSubstr;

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

enum Fate { kSteady, kJoinsLate, kStallsForASecond, kStallsForGood, kRefused };

/// Ten seconds at 50 Hz. Each tick shows the input that was due a tick before.
LoadResults play(const std::vector<Fate>& fates, Microseconds generator_hitch = 0s,
                 Microseconds warm_up = 0s) {
  const TimePoint start;
  Tally tally({fates.size(), 20ms, 20ms, 10s, start, 1000s});
  std::vector<std::uint32_t> sent(fates.size());
  for (std::size_t i = 0; i < fates.size(); ++i) {
    tally.dialled(i, start);
    tally.welcomed(i, 1);
    if (fates[i] == kRefused) tally.failed(i, "<b>\"full\" & busy", start);
  }
  for (auto time = 1ms; time <= 10s; ++time) {
    if (time < 2s || time >= 2s + generator_hitch) tally.advance(start + time);
    if (time == warm_up) tally.end_warm_up();
    for (std::size_t i = 0; i < fates.size() && time % 20ms == 0ms; ++i) {
      if (fates[i] == kRefused || (fates[i] == kJoinsLate && time < 4s)) continue;
      const bool stalls =
          time > 5s && (fates[i] == kStallsForGood || (fates[i] == kStallsForASecond && time < 6s));
      if (!stalls) {
        tally.input_applied(i, sent[i], start + time);
        tally.snapshot(i, time / 20ms, start + time);
      }
      sent[i] = tally.input(i, start + time);
    }
  }
  return tally.finish(start + 10010ms, 1s);
}

TEST(Tally, CountsARateFromTheFirstSnapshotToTheEnd) {
  const LoadResults results = play({kSteady, kJoinsLate, kStallsForGood, kRefused});
  ASSERT_EQ(results.rates.size(), 3);
  EXPECT_NEAR(results.rates[0], 25, 0.1);
  EXPECT_NEAR(results.rates[1], 50, 1e-9);
  EXPECT_NEAR(results.rates[2], 50, 1e-9);
}

TEST(Tally, AStallWeighsAsMuchAsTheTimeThatItTook) {
  const Stretch total = play({kStallsForASecond}).total();
  EXPECT_NEAR(total.durations[kRawGap].quantile_ms(0.99), 20, 0.2);
  for (const Measure measure : {kGap, kAge, kInput}) {
    EXPECT_NEAR(total.durations[measure].quantile_ms(0.5), measure == kAge ? 0 : 20, 0.2);
    EXPECT_NEAR(total.durations[measure].quantile_ms(0.95), 500, 30) << measure;
  }
}

TEST(Tally, AStallThatNeverEndsCountsToo) {
  const Stretch total = play({kStallsForGood}).total();
  EXPECT_EQ(total.durations[kGap].quantile_ms(1), 5010);
  for (const Measure measure : {kGap, kAge, kInput}) {
    EXPECT_NEAR(total.durations[measure].quantile_ms(0.75), 2500, 60) << measure;
  }
}

TEST(Tally, AWarmUpLeavesOutItsStallsButNotItsJoinsOrFailures) {
  const LoadResults results = play({kStallsForASecond, kJoinsLate, kRefused}, 0s, 7s);
  EXPECT_NEAR(results.seconds(), 3.01, 1e-9);
  EXPECT_NEAR(results.rates.at(0), 50, 1e-9);
  EXPECT_EQ(results.total().durations[kGap].quantile_ms(1), 20);
  EXPECT_EQ(results.total().durations[kJoin].quantile_ms(1), 4000);
  EXPECT_EQ(results.failures.size(), 1);
}

TEST(Tally, NoStretchHoldsMoreTimeThanItsClientsHad) {
  const LoadResults results = play({kSteady}, 100ms);
  for (const auto& [start, stretch] : results.timeline) {
    EXPECT_LE(stretch.client_time, results.stretch_length);
  }
}

TEST(Tally, ASlowerRateThatWasAskedForIsNoStall) {
  const TimePoint start;
  Tally tally({1, 20ms, 20ms, 1s, start, 1000s, 80ms});
  tally.dialled(0, start);
  tally.welcomed(0, 1);
  for (Tick tick = 0; tick <= 40; tick += 4) tally.snapshot(0, tick, start + tick * 20ms);
  const LoadResults results = tally.finish(start + 870ms, 0s);
  EXPECT_EQ(results.total().durations[kGap].count(), 10);
  EXPECT_NEAR(results.rates.at(0), 12.5, 1e-9);
}

/// Ten seconds at 50 Hz, of which the server is stopped for three. It then runs a quarter of a
/// second of ticks at once, drops the rest, and answers the pings that have waited.
LoadResults stop_the_server(bool pongs_first) {
  const TimePoint start;
  Tally tally({1, 20ms, 20ms, 10s, start, 1000s});
  tally.dialled(0, start);
  tally.welcomed(0, 1);
  Tick tick = 0;
  std::vector<TimePoint> pings;
  for (auto time = 1ms; time <= 10s; ++time) {
    const TimePoint now = start + time;
    tally.advance(now);
    if (time % 97ms == 0ms) pings.push_back(now);
    if (time > 4s && time < 7s) continue;
    const auto answer = [&] {
      pb::Pong pong;
      pong.set_tick(tick);
      for (const TimePoint sent : std::exchange(pings, {})) tally.pong(0, pong, now - sent, now);
    };
    if (pongs_first && tick > 0) answer();
    for (int due = time == 7s ? 12 : time % 20ms == 0ms; due > 0; --due)
      tally.snapshot(0, ++tick, now);
    if (tick > 0) answer();
  }
  return tally.finish(start + 10s, 0s);
}

TEST(Tally, TheTicksThatAServerDropsAgeItsSnapshots) {
  for (const bool pongs_first : {false, true}) {
    const LoadResults results = stop_the_server(pongs_first);
    const Histogram ages = results.total().durations[kAge];
    EXPECT_NEAR(ages.quantile_ms(1), 3000, 60);
    EXPECT_NEAR(ages.quantile_ms(0.85), 1500, 100);
    EXPECT_NEAR(ages.quantile_ms(0.5), 0, 20);
    EXPECT_NEAR(ages.count(), 500, 12);  // The ticks that are run at once may count as well.
    const Verdict verdict = judge(results, {.most_p99_ms = {{kAge, 300}}});
    EXPECT_FALSE(verdict.passed() || verdict.inconclusive);
  }
}

TEST(Report, OpensWithTheCommandTheVerdictAndTheThresholds) {
  const LoadResults results = stop_the_server(true);
  const std::string page =
      html_report({results, judge(results, {20, {{kAge, 300}}})}, "tickwire load --max-age 300");
  EXPECT_THAT(page.substr(0, page.find("<th>Server")),
              AllOf(HasSubstr("tickwire load --max-age 300"), HasSubstr("Verdict<td>failed"),
                    HasSubstr("Missed<td>p99 snapshot age is 2"),
                    HasSubstr("20 snapshots a second for each, p99 snapshot age within 300 ms")));
  EXPECT_THAT(summary_text({results, judge(results, {})}),
              testing::ContainsRegex("^Verdict +passed"));
}

TEST(Report, BreaksALineWhereNothingWasMeasured) {
  const std::string page = html_report({stop_the_server(true)}, "");
  const auto pieces_of_first_line = [&](const char* title) {
    const std::size_t line = page.find(" d=", page.find(title));
    return std::ranges::count(page.substr(line, page.find('>', line) - line), 'M');
  };
  EXPECT_EQ(pieces_of_first_line("<h2>Snapshot age"), 2);
  EXPECT_EQ(pieces_of_first_line("<h2>Gap between"), 2);
  EXPECT_EQ(pieces_of_first_line("<h2>Snapshots a second"), 1) << "a rate of zero is a result";
  EXPECT_THAT(page, HasSubstr("Input to snapshot, ms</h2>Not measured"));
}

TEST(RoomClock, TellsDroppedTicksFromALinkThatIsBehind) {
  const TimePoint start(1h);
  RoomClock clock(20ms);
  clock.arrived(0, start);
  clock.answered(100, start + 2s, 0s);
  EXPECT_NEAR(client::Seconds(start + 2s - clock.due(50)).count(), 1, 1e-6);
  clock.answered(100, start + 3s + 19ms, 0s);
  EXPECT_NEAR(client::Seconds(start + 3s + 20ms - clock.due(101)).count(), 0, 0.002);
}

TEST(LoadResults, MergeAsIfOneGeneratorHadRunThemAll) {
  LoadResults merged = restore(save(play({kSteady, kStallsForASecond, kRefused})));
  merged.merge(restore(save(play({kJoinsLate, kStallsForGood}))));
  LoadResults whole = play({kSteady, kStallsForASecond, kRefused, kJoinsLate, kStallsForGood});
  whole.generators = 2;
  for (auto& [start, stretch] : whole.timeline) {
    stretch.durations[kGeneratorLag].add(Histogram(stretch.durations[kGeneratorLag]));
  }
  EXPECT_EQ(save(merged), save(whole));
  EXPECT_THROW(restore("{}"), InputError);
}

TEST(LoadResults, AServersReasonStaysTextInJsonAndInTheReport) {
  const Findings findings{play({kSteady, kRefused})};
  EXPECT_TRUE(summary_json(findings).ends_with(R"("failures":{"<b>\"full\" & busy":1}})"
                                               "\n"));
  const std::string page = html_report(findings, "tickwire load --room <b>");
  EXPECT_NE(page.find("&lt;b>\"full\" &amp; busy"), std::string::npos);
  for (const char* unwanted : {"<b>", "<script", "src=", "href=", "nan", "inf"}) {
    EXPECT_EQ(page.find(unwanted), std::string::npos) << unwanted;
  }
}

TEST(Verdict, BlamesTheServerOnlyIfTheGeneratorKeptUp) {
  const Thresholds thresholds{.most_p99_ms = {{kGap, 33}}};
  EXPECT_TRUE(judge(play({kSteady}), thresholds).passed());
  const Verdict slow = judge(play({kStallsForASecond}), thresholds);
  EXPECT_FALSE(slow.passed() || slow.inconclusive);
  EXPECT_TRUE(judge(play({kStallsForASecond}, 1s), thresholds).inconclusive);
}

TEST(Capacity, IsFoundToWithinFivePercentAndUnderTheCeiling) {
  for (const std::size_t truth : {0, 1, 7, 50, 777, 4999, 9000}) {
    int trials = 0;
    const Capacity found = find_capacity(5000, [&](std::size_t clients) {
      ++trials;
      return clients <= truth ? Verdict{} : Verdict{{"slow"}};
    });
    EXPECT_LE(found.clients, std::min<std::size_t>(truth, 5000));
    EXPECT_GE(found.clients, 0.95 * std::min<std::size_t>(truth, 5000));
    EXPECT_EQ(found.limit, truth > 5000 ? Capacity::kCeiling : Capacity::kServer);
    EXPECT_LT(trials, 14);
  }
}

TEST(Verifier, NoticesABodyThatIsAMillimetreOut) {
  Verifier verifier;
  const auto hear = [&](const std::string& json) {
    pb::ServerMessage message;
    read_json(json, message);
    return verifier.add(message);
  };
  const std::string sum = std::to_string(checksum({.id = BodyId{1}, .position = {1, 2, 3}}));
  EXPECT_FALSE(hear(R"({"frame":{"tick":5,"states":[{"id":1,"position":[1,2,3]}]}})"));
  EXPECT_TRUE(hear(R"({"checksum":{"tick":5,"sum":")" + sum + R"("}})"));
  hear(R"({"frame":{"tick":6,"states":[{"id":1,"position":[1,2,3.001]}]}})");
  EXPECT_THROW(hear(R"({"checksum":{"tick":6,"sum":")" + sum + R"("}})"), client::Closed);
}

}  // namespace
}  // namespace tickwire::cli
