#include "common/team/team.hpp"

#include <algorithm>
#include <bit>
#include <thread>
#include <utility>

namespace tickwire {
namespace {

/// Spins until something holds, or for about a microsecond. Then it lets other threads have the
/// core.
template <typename Condition>
bool spin_for(const Condition& holds) {
  constexpr int kSpins = 2000;
  for (int spin = 0; spin < kSpins; ++spin) {
    if (holds()) return true;
  }
  std::this_thread::yield();
  return false;
}

}  // namespace

Team::Team(int size, std::function<void()> call_helper)
    : size_(std::min(size, kMostWorkers)), call_helper_(std::move(call_helper)) {}

void Team::dismiss() {
  lent_ = nullptr;
  is_dismissed_ = true;
}

void Team::run_tasks(int tasks, const void* context, Call call) {
  while (helpers_called_ < std::min(size_, tasks) - 1) {
    ++helpers_called_;
    call_helper_();
  }
  context_ = context;
  call_ = call;
  for (first_task_ = 0; first_task_ < tasks; first_task_ += kSlots) {
    // The count skips zero as it wraps, since that marks a task as claimed.
    const Offer offer{std::max<std::uint32_t>(offer_.load().loop + 1, 1),
                      std::min(tasks - first_task_, kSlots)};
    unfinished_.store(offer.tasks, std::memory_order_relaxed);
    for (int task = 0; task < offer.tasks; ++task) {
      slots_[task].loop.store(offer.loop, std::memory_order_release);
    }
    offer_.store(offer, std::memory_order_release);
    take_tasks(offer, 0);
    while (!spin_for([&] { return unfinished_.load(std::memory_order_acquire) == 0; })) continue;
  }
  if (!failure_) return;
  has_failed_.clear();
  std::rethrow_exception(std::exchange(failure_, nullptr));
}

/// Each worker starts at its own share of the tasks, whose data it may still have in its cache. It
/// then takes what is left of the others' shares, from the far end.
void Team::take_tasks(Offer offer, int worker) {
  const int first = offer.tasks * worker / size_;
  const int own = offer.tasks * (worker + 1) / size_ - first;
  int finished = 0;
  for (int turn = 0; turn < offer.tasks; ++turn) {
    const int task = (first + (turn < own ? turn : offer.tasks - 1 - (turn - own))) % offer.tasks;
    std::uint32_t loop = offer.loop;
    if (slots_[task].loop.load(std::memory_order_relaxed) != loop ||
        !slots_[task].loop.compare_exchange_strong(loop, 0, std::memory_order_acquire))
      continue;
    try {
      call_(context_, first_task_ + task, worker);
    } catch (...) {
      if (!has_failed_.test_and_set()) failure_ = std::current_exception();
    }
    ++finished;
  }
  if (finished > 0) unfinished_.fetch_sub(finished, std::memory_order_release);
}

void Team::help(std::chrono::steady_clock::time_point until) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPatience{1};
  std::uint32_t seats = seats_;
  while (!seats_.compare_exchange_weak(seats, seats | (seats + 1))) continue;
  const int worker = std::countr_one(seats);

  Offer seen{};
  for (auto now = Clock::now(), last_work = now;
       !is_dismissed_ && now < std::min(until, last_work + kPatience);) {
    const bool has_work =
        spin_for([&] { return offer_.load(std::memory_order_acquire).loop != seen.loop; });
    if (has_work) take_tasks(seen = offer_.load(std::memory_order_acquire), worker);
    now = Clock::now();
    if (has_work) last_work = now;
  }
  seats_ &= ~(1U << worker);
  --helpers_called_;
}

}  // namespace tickwire
