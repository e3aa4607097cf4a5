#include "clock/tick_loop.hpp"

#include <gtest/gtest.h>

#include "tests/stream/fake_world.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;

/// A simulation in virtual time, whose steps take `step_time`.
struct Rig : FakeWorld {
  std::shared_ptr<const Snapshot> step() override {
    now += step_time;
    return FakeWorld::step();
  }

  void feed(PlayerId, const PlainInput&) override { ++inputs; }

  bool submit(std::uint32_t id, std::size_t size = 0) {
    pb::Request request;
    request.set_id(id);
    request.mutable_command()->mutable_spawn()->set_name(std::string(size, 'x'));
    return simulation.submit(Sender{id}, request);
  }

  TickOutput next_tick() {
    now = std::max(now, simulation.next_due());
    EXPECT_TRUE(simulation.run_due());
    return simulation.take_outputs().at(0);
  }

  int inputs = 0;
  std::chrono::nanoseconds step_time{};
  TickLoop::TimePoint now;
  TickLoop simulation{*this, 60, now, [this] { return now; }};
};

TEST(TickLoop, RunsNothingBeforeItIsDue) {
  Rig rig;
  rig.now += 16ms;
  EXPECT_FALSE(rig.simulation.run_due());
  rig.now += 1ms;
  const TickOutput output = rig.next_tick();
  EXPECT_EQ(output.snapshot->tick, 1);
  EXPECT_EQ(output.timing.lateness, 333'333ns);
}

TEST(TickLoop, AppliesCommandsJustBeforeTheStepAndHandsBackTheirReplies) {
  Rig rig;
  rig.submit(7);
  EXPECT_TRUE(rig.bodies().empty());
  const TickOutput output = rig.next_tick();
  EXPECT_EQ(output.snapshot->defined.size(), 1);
  ASSERT_EQ(output.replies.size(), 1);
  EXPECT_EQ(output.replies[0].first, Sender{7});
  EXPECT_EQ(output.replies[0].second.ShortDebugString(), "id: 7 result { tick: 1 id: 1 }");
}

TEST(TickLoop, RunsSlowButKeepsEverythingFlowingWhenEachStepOverruns) {
  Rig rig;
  rig.step_time = 50ms;
  std::int64_t dropped = 0;
  for (int tick = 1; tick <= 200; ++tick) {
    rig.submit(tick);
    const TickOutput output = rig.next_tick();
    ASSERT_EQ(output.snapshot->tick, tick);
    ASSERT_EQ(output.replies.size(), 1);
    ASSERT_EQ(output.timing.work, 50ms);
    dropped += output.timing.dropped_ticks;
  }
  // The last step began when 598 were due, and left 14 owed.
  EXPECT_EQ(dropped, 598 - 200 - 14);
}

TEST(TickLoop, BoundsItsQueueAndSpreadsItOverTicksInOrder) {
  Rig rig;
  std::uint32_t accepted = 0;
  while (accepted < 100'000 && rig.submit(accepted)) ++accepted;
  EXPECT_LT(accepted, 5000);

  std::uint32_t answered = 0;
  while (answered < accepted && rig.tick() < 10) {
    for (const auto& [sender, reply] : rig.next_tick().replies) ASSERT_EQ(reply.id(), answered++);
  }
  EXPECT_EQ(answered, accepted);
  EXPECT_GT(rig.tick(), 1);
}

TEST(TickLoop, TakesOneCommandThatIsLargerThanItsQueue) {
  Rig rig;
  EXPECT_TRUE(rig.submit(1, 1 << 20));
  EXPECT_FALSE(rig.submit(2));
  EXPECT_EQ(rig.next_tick().replies.size(), 1);
  EXPECT_TRUE(rig.submit(2));
}

TEST(TickLoop, DropsTimeAndNoTickWhenNobodyTakesItsOutput) {
  Rig rig;
  for (int i = 0; i < 100; ++i) {
    rig.now = rig.simulation.next_due();
    rig.simulation.run_due();
  }
  EXPECT_EQ(rig.simulation.take_outputs().size(), 60);
  const TickOutput output = rig.next_tick();
  EXPECT_EQ(output.snapshot->tick, 61);
  EXPECT_EQ(output.timing.dropped_ticks, 40);
}

TEST(TickLoop, StartsOnTheNextTickOfItsOrigin) {
  FakeWorld world;
  const TickLoop::TimePoint origin;
  const TickLoop late(world, 50, origin, [&] { return origin + 1h + 5ms; });
  EXPECT_EQ(late.next_due(), origin + 1h + 20ms);
}

TEST(TickLoop, SeatsAPlayerAheadOfWaitingRequestsAndFloodsOfInput) {
  Rig rig;
  while (rig.submit(1)) continue;
  for (int i = 0; i < 200'000; ++i) rig.simulation.feed(PlayerId{1}, {});
  pb::Command join;
  join.mutable_join();
  rig.simulation.tell(Sender{9}, join);
  EXPECT_EQ(rig.next_tick().results.at(0).first, Sender{9});
  EXPECT_GT(rig.inputs, 10'000);
  EXPECT_LT(rig.inputs, 160'000);
}

TEST(TickLoop, KeepsAMessageThatFollowsAFloodOfInput) {
  Rig rig;
  for (int i = 0; i < 200'000; ++i) rig.simulation.feed(PlayerId{1}, {});
  pb::Command message;
  message.mutable_player_message()->set_type("buy");
  rig.simulation.tell(Sender{9}, message);
  EXPECT_EQ(rig.next_tick().results.size(), 1);
}

}  // namespace
}  // namespace tickwire::test
