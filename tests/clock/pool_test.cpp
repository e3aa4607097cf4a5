#include <atomic>
#include <future>
#include <list>

#include <gtest/gtest.h>

#include "clock/simulation_pool.hpp"
#include "tests/stream/fake_world.hpp"
#include "tests/support/process.hpp"

namespace tickwire::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Ticker : FakeWorld {
  std::shared_ptr<const Snapshot> step() override {
    ++steps;
    work();
    return FakeWorld::step();
  }

  void run_on(SimulationPool& pool) {
    pool.add(simulation, [this] { simulation->take_outputs(); });
  }

  [[nodiscard]] bool reaches(int count) const {
    return eventually([&] { return steps >= count; });
  }

  std::function<void()> work = [] {};
  std::atomic<int> steps = 0;
  std::shared_ptr<TickLoop> simulation = std::make_shared<TickLoop>(*this, 200, Clock::now());
};

TEST(SimulationPool, TimesATickThatHangsAndStopsWithoutIt) {
  std::promise<void> release;
  Ticker stuck;
  stuck.work = [released = release.get_future().share()] { released.wait(); };
  SimulationPool pool(1);
  EXPECT_EQ(pool.longest_tick(), 0s);
  stuck.run_on(pool);
  EXPECT_TRUE(stuck.reaches(1));
  EXPECT_FALSE(pool.stop(20ms));
  EXPECT_GE(pool.longest_tick(), 20ms);
  pool.remove(*stuck.simulation);
  release.set_value();
  EXPECT_TRUE(pool.stop(1min));
}

TEST(SimulationPool, LendsIdleThreadsToAHeavyRoomAndTakesThemBack) {
  Ticker heavy;
  Ticker light;
  std::atomic<int> helped_tasks = 0;
  heavy.work = [&] {
    Workers::current().run(8, [&](int /*task*/, int worker) {
      helped_tasks += static_cast<int>(worker > 0);
      std::this_thread::sleep_for(1ms);
    });
  };
  SimulationPool pool(2);
  heavy.run_on(pool);
  EXPECT_TRUE(eventually([&] { return helped_tasks > 10; }));
  light.run_on(pool);
  EXPECT_TRUE(light.reaches(50));
  const int helped_before = helped_tasks;
  EXPECT_TRUE(eventually([&] { return helped_tasks > helped_before; }));
}

TEST(SimulationPool, RunsEachSimulationAndNoneAheadOfTheClock) {
  const auto start = Clock::now();
  std::list<Ticker> tickers(20);
  SimulationPool pool(3);
  for (Ticker& ticker : tickers) ticker.run_on(pool);
  for (const Ticker& ticker : tickers) {
    EXPECT_TRUE(ticker.reaches(20));
    EXPECT_GE(Clock::now() - start, 100ms);
  }
}

TEST(SimulationPool, GoesOnWhileOneHangsAndAnotherHasFailed) {
  std::promise<void> release;
  Ticker hung;
  Ticker broken;
  Ticker healthy;
  hung.work = [released = release.get_future().share()] { released.wait(); };
  broken.work = [] { throw std::runtime_error("broken"); };
  SimulationPool pool(2);
  for (Ticker* ticker : {&hung, &broken, &healthy}) ticker->run_on(pool);
  EXPECT_TRUE(healthy.reaches(40));
  EXPECT_EQ(hung.steps, 1);
  EXPECT_EQ(broken.steps, 1);
  release.set_value();
}

TEST(SimulationPool, LetsALightOneCatchUpBetweenTheStepsOfAHeavyOneOnASingleThread) {
  Ticker heavy;
  Ticker light;
  heavy.work = [] { std::this_thread::sleep_for(50ms); };  // Ten ticks.
  SimulationPool pool(1);
  heavy.run_on(pool);
  light.run_on(pool);
  ASSERT_TRUE(heavy.reaches(8));
  EXPECT_TRUE(pool.stop(1min));
  EXPECT_GT(light.steps, 2 * heavy.steps);
}

TEST(SimulationPool, RemovesOneOnlyBetweenItsTicks) {
  std::atomic<bool> stepping = false;
  Ticker slow;
  Ticker other;
  slow.work = [&] {
    stepping = true;
    std::this_thread::sleep_for(20ms);
    stepping = false;
  };
  SimulationPool pool(2);
  slow.run_on(pool);
  other.run_on(pool);
  ASSERT_TRUE(slow.reaches(1));
  pool.remove(*slow.simulation);
  EXPECT_FALSE(stepping);
  EXPECT_EQ(slow.simulation.use_count(), 1);
  const int steps = slow.steps;
  EXPECT_TRUE(other.reaches(other.steps + 10));
  EXPECT_EQ(slow.steps, steps);
}

}  // namespace
}  // namespace tickwire::test
