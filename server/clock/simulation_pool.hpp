#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "clock/tick_loop.hpp"
#include "common/team/team.hpp"

namespace tickwire {

/// Runs many simulations on a few threads. Any free thread takes the one that is due first, so a
/// slow one holds up nothing but the thread that it is on. Threads with nothing due help a heavy
/// one with its step.
class SimulationPool {
 public:
  explicit SimulationPool(std::size_t threads);
  /// Lets go of the idle simulations, and only then waits for the others, which may hang.
  ~SimulationPool();

  /// `on_output` runs on the pool's threads and must not block.
  void add(std::shared_ptr<TickLoop> simulation, std::function<void()> on_output);
  /// Waits for its tick, if one is under way, or until the pool stops.
  void remove(const TickLoop& simulation);
  /// Runs no more ticks, and waits a while for those under way. Returns whether they ended.
  bool stop(std::chrono::milliseconds patience);
  /// How long the slowest tick under way has taken so far.
  [[nodiscard]] std::chrono::nanoseconds longest_tick();

 private:
  using TimePoint = TickLoop::TimePoint;

  /// While it lasts, the idle threads of a pool help with the parallel loops of the thread that
  /// made it.
  class Loan {
   public:
    explicit Loan(SimulationPool& pool);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

   private:
    SimulationPool& pool_;
    std::shared_ptr<Team> team_;
  };

  struct Job {
    std::shared_ptr<TickLoop> simulation;
    std::function<void()> on_output;
    bool is_heavy = false;
  };
  using Schedule = std::multimap<TimePoint, Job>;

  struct Turn {
    const TickLoop* simulation;
    TimePoint start;
  };

  void work();
  void run_first(std::unique_lock<std::mutex>& lock);
  void help_first(std::unique_lock<std::mutex>& lock);
  void sleep(std::unique_lock<std::mutex>& lock);
  [[nodiscard]] bool first_is_unwatched() const;

  std::mutex mutex_;
  std::condition_variable alarm_;
  std::condition_variable turn_ended_;
  Schedule schedule_;                         // A job leaves it for its turn.
  std::vector<Turn> running_;                 // The oldest comes first.
  std::set<const TickLoop*> leaving_;         // They are running, and are not to come back.
  TimePoint watched_ = TimePoint::max();      // The one thread that has an alarm set wakes then.
  std::vector<std::shared_ptr<Team>> calls_;  // Each asks for one helper.
  const std::size_t thread_count_;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace tickwire
