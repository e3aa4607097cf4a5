#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>

#include "common/workers.hpp"

namespace tickwire {

/// Shares one thread's parallel loops with any others that come to help. A step has hundreds of
/// loops of some microseconds each, so helpers spin between them instead of sleeping. The leader
/// never waits for a helper to turn up: it takes every task that no one else has.
class Team final : public Workers {
 public:
  static constexpr int kMostWorkers = 32;

  /// `call_helper` asks some idle thread to call `help`. The leader counts toward the size.
  Team(int size, std::function<void()> call_helper);

  /// From `lead` to `dismiss`, these are the calling thread's current workers.
  void lead() { lent_ = this; }
  void dismiss();
  /// Takes tasks until the team is dismissed, has had none for a while, or the time has come.
  void help(std::chrono::steady_clock::time_point until);

  [[nodiscard]] int count() const override { return size_; }

 private:
  static constexpr int kSlots = 4 * kMostWorkers;
  static constexpr std::size_t kCacheLine = 64;

  /// It holds the number of the loop that offers a task, or zero once that has been claimed.
  struct alignas(kCacheLine) Slot {
    std::atomic<std::uint32_t> loop = 0;
  };

  struct alignas(8) Offer {
    std::uint32_t loop;
    int tasks;
  };

  void run_tasks(int tasks, const void* context, Call call) override;
  void take_tasks(Offer offer, int worker);

  const int size_;
  std::function<void()> call_helper_;
  std::atomic<int> helpers_called_ = 0;   // It counts those on their way and those at work.
  std::atomic<std::uint32_t> seats_ = 1;  // It has a bit for each worker's number that is in use.
  std::atomic_flag has_failed_;
  std::exception_ptr failure_;

  alignas(kCacheLine) std::atomic<Offer> offer_{Offer{}};
  std::atomic<bool> is_dismissed_ = false;
  // A worker reads these three only after a claim, which shows that their loop is still running.
  const void* context_ = nullptr;
  Call call_ = nullptr;
  int first_task_ = 0;
  alignas(kCacheLine) std::atomic<int> unfinished_ = 0;
  std::array<Slot, kSlots> slots_;
};

}  // namespace tickwire
