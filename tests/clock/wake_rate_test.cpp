#include <gtest/gtest.h>

#include "clock/tick_loop.hpp"
#include "proto/json/json.hpp"
#include "room/room.hpp"

namespace tickwire {
namespace {

using namespace std::chrono_literals;

struct HashedRoom : TickSource {
  explicit HashedRoom(const pb::Scene& scene) : room(scene, 60) {}

  [[nodiscard]] std::shared_ptr<const Snapshot> first() const override { return room.snapshot(); }

  pb::Result apply(const pb::Command& command) override {
    pb::Result result = room.apply(command);
    EXPECT_EQ(result.error(), "");
    return result;
  }

  std::shared_ptr<const Snapshot> step() override {
    auto snapshot = room.step();
    hashes.push_back(room.hash());
    return snapshot;
  }

  Room room;
  std::vector<std::uint64_t> hashes;
};

std::vector<std::uint64_t> hashes_at(int wake_ups_a_second) {
  pb::Scene scene;
  read_json(R"({"bodies": [{"motion": "static", "shape": {"box": {"size": [20, 1, 20]}}}]})",
            scene);
  pb::Request drop;
  read_json(R"({"spawn": {"shape": {"box": {"size": [1, 1, 1]}}, "position": [0, 3, 0],
                          "angularVelocity": [1, 2, 3]}})",
            *drop.mutable_command());

  HashedRoom source(scene);
  TickLoop::TimePoint now;
  TickLoop simulation(source, 60, now, [&] { return now; });
  for (int wake_up = 1; wake_up <= 4 * wake_ups_a_second; ++wake_up) {
    now = TickLoop::TimePoint() + wake_up * 1'000'000'000ns / wake_ups_a_second;
    while (simulation.run_due()) {
      simulation.take_outputs();
      pb::Request request = drop;
      if (source.room.tick() % 25 == 1) simulation.submit({}, request);
    }
  }
  return source.hashes;
}

TEST(TickLoop, GivesTheSameHashAtEveryTickHoweverOftenItIsWoken) {
  const auto expected = hashes_at(60);
  ASSERT_EQ(expected.size(), 240);
  EXPECT_NE(expected[100], expected[101]);
  EXPECT_EQ(hashes_at(30), expected);
  EXPECT_EQ(hashes_at(144), expected);
}

}  // namespace
}  // namespace tickwire
