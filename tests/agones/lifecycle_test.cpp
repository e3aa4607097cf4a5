#include "agones/lifecycle.hpp"

#include <random>

#include <gtest/gtest.h>

#include "tests/agones/mock_sidecar.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

/// A server and its sidecar, in virtual time.
struct Pod {
  explicit Pod(std::optional<MockSidecar::Counter> rooms = MockSidecar::Counter{}) : agones(rooms) {
    run(1s);
  }

  void run(std::chrono::seconds time) {
    for (const auto end = now + time; now < end; now += 1s) {
      try {
        lifecycle.update(report, now);
      } catch (const std::runtime_error&) {
        // The agent would log it.
      }
    }
  }

  MockSidecar agones;
  std::function<void(const agones::Request&)> before_call = [](const auto&) {};
  agones::Lifecycle lifecycle{[this](const agones::Request& request) {
    before_call(request);
    return agones.direct()(request);
  }};
  agones::Report report{.healthy = true};
  agones::Lifecycle::TimePoint now;
};

TEST(Lifecycle, IsReadyOnceAndBeatsOnlyWhileHealthy) {
  Pod pod;
  pod.run(99s);
  pod.report.healthy = false;
  pod.run(20s);
  EXPECT_EQ(pod.agones.state(), "Ready");
  EXPECT_EQ(pod.agones.calls("/ready"), 1);
  EXPECT_EQ(pod.agones.calls("/health"), 100);
}

TEST(Lifecycle, FreesEachRoomsSlotAsItEndsAndIsReadyAgainAfterTheLast) {
  Pod pod;
  ASSERT_TRUE(pod.agones.allocate() && pod.agones.allocate());
  pod.run(5s);
  pod.report.rooms = 2;
  pod.run(300s);
  EXPECT_EQ(pod.agones.count(), 2);
  pod.report.rooms = 1;
  pod.run(1s);
  EXPECT_EQ(pod.agones.count(), 1);
  EXPECT_EQ(pod.agones.state(), "Allocated");
  pod.report.rooms = 0;
  pod.run(1s);
  EXPECT_EQ(pod.agones.count(), 0);
  EXPECT_EQ(pod.agones.state(), "Ready");
}

TEST(Lifecycle, GivesUpOnAnAllocationThatNobodyJoinsWithOrWithoutACounter) {
  for (const auto rooms : {std::optional(MockSidecar::Counter{}), {}}) {
    Pod pod(rooms);
    pod.run(100s);
    ASSERT_TRUE(pod.agones.allocate());
    pod.run(59s);
    EXPECT_EQ(pod.agones.state(), "Allocated");
    pod.run(2s);
    EXPECT_EQ(pod.agones.state(), "Ready");
    EXPECT_EQ(pod.agones.count(), 0);
  }
}

TEST(Lifecycle, CountsAndProtectsRoomsThatNobodyAllocated) {
  Pod pod;
  pod.report.rooms = 5;
  pod.run(1s);
  EXPECT_EQ(pod.agones.state(), "Allocated");
  EXPECT_EQ(pod.agones.count(), 3);
  EXPECT_FALSE(pod.agones.allocate());
}

TEST(Lifecycle, KeepsAnAllocationThatCrossesItsOwnCalls) {
  for (const std::string method : {"PATCH", "POST"}) {
    Pod pod;
    pod.report.rooms = 1;
    pod.run(100s);
    pod.report.rooms = 0;
    pod.before_call = [&](const agones::Request& request) {
      if (request.method == method && request.path != "/health") pod.agones.allocate();
    };
    pod.run(1s);
    pod.before_call = [](const auto&) {};
    pod.run(30s);
    EXPECT_EQ(pod.agones.state(), "Allocated") << method;
    EXPECT_EQ(pod.agones.count(), 1) << method;
  }
}

TEST(Lifecycle, LeavesAnAllocationAloneAfterARestart) {
  Pod pod;
  ASSERT_TRUE(pod.agones.allocate());
  agones::Lifecycle(pod.agones.direct()).update(pod.report, pod.now + 1h);
  EXPECT_EQ(pod.agones.state(), "Allocated");
  EXPECT_EQ(pod.agones.count(), 1);
}

TEST(Lifecycle, ShutsARetiredServerDownOnceItIsEmpty) {
  Pod pod;
  pod.report.rooms = 1;
  pod.agones.retire();
  pod.run(100s);
  EXPECT_EQ(pod.agones.state(), "Allocated");
  pod.report.rooms = 0;
  pod.run(1s);
  EXPECT_EQ(pod.agones.state(), "Shutdown");
}

TEST(Lifecycle, OffersNoFreeSlotsOnceRetiredSoThatTheFleetStartsNewServers) {
  Pod pod(MockSidecar::Counter{.capacity = 32});
  ASSERT_TRUE(pod.agones.allocate() && pod.agones.allocate() && pod.agones.allocate());
  pod.report.rooms = 2;
  pod.run(1s);
  pod.agones.retire();
  pod.run(1s);
  EXPECT_EQ(pod.agones.capacity(), 3) << "the third allocation still awaits its players";
  for (const int rooms : {3, 1}) {
    pod.report.rooms = rooms;
    pod.run(1s);
    EXPECT_EQ(pod.agones.count(), rooms);
    EXPECT_EQ(pod.agones.capacity(), rooms);
  }
}

TEST(Lifecycle, BeatsOnButTakesNoAllocationWhileDraining) {
  Pod pod;
  pod.report.draining = true;
  pod.run(9s);
  EXPECT_FALSE(pod.agones.allocate());
  EXPECT_EQ(pod.agones.calls("/health"), 10);
}

TEST(Lifecycle, EndsWithATrueCountWhateverCameAndWentAndFailed) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    std::mt19937 random(seed);
    Pod pod(MockSidecar::Counter{.capacity = 8});
    pod.before_call = [&](const auto&) {
      if (random() % 5 == 0) throw std::runtime_error("no answer");
    };
    for (int step = 0; step < 40; ++step) {
      if (random() % 2 == 0) pod.agones.allocate();
      pod.report.rooms = random() % 6;
      pod.run(std::chrono::seconds(random() % 5));
    }
    pod.before_call = [](const auto&) {};
    pod.run(62s);
    EXPECT_EQ(pod.agones.count(), pod.report.rooms) << "seed " << seed;
    EXPECT_EQ(pod.agones.state(), pod.report.rooms > 0 ? "Allocated" : "Ready") << "seed " << seed;
  }
}

}  // namespace
}  // namespace tickwire::test
