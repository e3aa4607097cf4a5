#include <fstream>

#include <gmock/gmock.h>

#include "tests/e2e/cli.hpp"

namespace tickwire::test {
namespace {

using testing::AnyOf;
using testing::HasSubstr;

constexpr const char* kLoadScene = R"({"seats":10,"avatar":"walker",
  "prefabs":{"walker":{"character":{},"position":[0,1,0]}},
  "bodies":[{"motion":"static","shape":{"box":{"size":[90,1,90]}},"position":[0,-0.5,0]},
    {"shape":{"box":{"size":[1,1,1]}},"position":[2,3,0],"angularVelocity":[9,2,1]}]})";

class CliCrowd : public testing::Test {
 protected:
  Outcome load(Arguments words) {
    words.insert(words.begin(), {"load", server.address(), "--json"});
    return run(tickwire(words));
  }

  TestServer server{{.scene = kLoadScene}};
  TempDir folder;
};

TEST_F(CliCrowd, OfEveryKindFillsSeveralRoomsAndDecodesWhatTheServerHas) {
  for (const char* encoding : {"packed", "plain"}) {
    const Outcome outcome =
        load({"--clients",   "40",     "--seconds",   "2",
              "--rooms",     "4",      "--room",      encoding,
              "--ramp",      "0.2",    "--churn",     "10",
              "--behaviour", "wander", "--decode",    "0.5",
              "--stalled",   "0.1",    "--encoding",  encoding,
              "--websocket", "0.5",    "--http-port", std::to_string(server.http_port())});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const Json results(outcome.out);
    EXPECT_EQ(results["connected"].number(), 40);
    EXPECT_EQ(results["stalled"].number(), 4);
    EXPECT_GT(results["rejoins"].number(), 0);
    EXPECT_GT(results["checksums"].number(), 0);
    for (const char* measure : {"gapMs", "ageMs", "inputMs", "joinMs", "serverStepMs"}) {
      EXPECT_GT(results[measure]["max"].number(), 0) << measure;
    }
  }
}

TEST_F(CliCrowd, ReplaysAFileAndNamesALineThatIsBad) {
  const std::string good =
      folder.write("good", "\xEF\xBB\xBF{\"move\":[1,0]}\r\n\r\n{\"buttons\":1}");
  const Outcome played = load({"--clients", "2", "--seconds", "0.5", "--replay", good});
  EXPECT_GT(Json(played.out)["inputsPerSecond"].number(), 0);
  const Outcome refused = load({"--clients", "2", "--seconds", "1", "--replay",
                                folder.write("bad", "{}\n{\"mov\":[1,0]}\n")});
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.err, HasSubstr("line 2"));
}

TEST_F(CliCrowd, SavedRunsMergeAndMeetThresholdsTogether) {
  const std::string first = folder.write("first", "");
  load({"--clients", "3", "--seconds", "0.2", "--save", first});
  const std::string second =
      folder.write("second", load({"--clients", "4", "--seconds", "0.2", "--save", "-"}).out);
  const Outcome merged = run(tickwire({"merge", first, second, "--json", "--min-rate", "9000"}));
  EXPECT_EQ(Json(merged.out)["connected"].number(), 7);
  EXPECT_THAT(merged.exit_code, AnyOf(1, 4));
  EXPECT_THAT(merged.err, HasSubstr("not 9000"));
  EXPECT_EQ(run(tickwire({"merge", first, first})).exit_code, 2);
}

TEST_F(CliCrowd, ReportsItsCommandWithoutTheToken) {
  const std::string report = folder.write("a report.html", "");
  for (Arguments words : {Arguments{"--token", "test-token"}, Arguments{"--token=test-token"}}) {
    words.insert(words.end(), {"--clients", "1", "--seconds", "0.1", "--report", report});
    ASSERT_EQ(load(words).exit_code, 0);
    std::ifstream file(report);
    const std::string page{std::istreambuf_iterator(file), {}};
    EXPECT_THAT(page, HasSubstr("TOKEN --clients 1 --seconds 0.1 --report '" + report + "'"));
    EXPECT_THAT(page, testing::Not(HasSubstr("test-token")));
  }
}

TEST_F(CliCrowd, FindsTheCapacityOfARoom) {
  const Outcome outcome = load({"--clients", "24", "--seconds", "0.1", "--behaviour", "idle",
                                "--find-capacity", "--min-rate", "0"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(Json(outcome.out)["capacity"]["clients"].number(), 10);
}

}  // namespace
}  // namespace tickwire::test
