#include "net/threads.hpp"

#include <atomic>
#include <utility>

#include <boost/asio/post.hpp>

namespace tickwire {
namespace {

// A few large scenes can be opening without a small one having to wait.
constexpr std::size_t kBackgroundThreads = 4;

}  // namespace

Threads::Threads(boost::asio::io_context& io, std::size_t simulation_threads,
                 std::function<void()> after_callback)
    : io_(io),
      after_callback_(std::move(after_callback)),
      simulations_(simulation_threads),
      background_(kBackgroundThreads) {}

TickLoop::TimePoint Threads::now() const { return std::chrono::steady_clock::now(); }

void Threads::offload(std::function<void()> work, std::function<void()> then) {
  boost::asio::post(background_, [this, work = std::move(work), then = std::move(then)]() mutable {
    std::exchange(work, nullptr)();
    boost::asio::post(io_, [this, then = std::move(then)] {
      then();
      after_callback_();
    });
  });
}

void Threads::start(std::shared_ptr<TickLoop> simulation, std::function<void()> on_output) {
  struct Call {
    std::function<void()> function;
    std::atomic<bool> is_queued = false;
  };
  const auto call = std::make_shared<Call>();
  call->function = std::move(on_output);
  // With a call queued for every tick, an overloaded loop would pile them up and come round to its
  // sockets ever more rarely.
  simulations_.add(std::move(simulation), [this, call] {
    if (call->is_queued.exchange(true)) return;
    boost::asio::post(io_, [this, call] {
      call->is_queued = false;
      call->function();
      after_callback_();
    });
  });
}

void Threads::stop_offloading() {
  background_.stop();
  background_.join();
}

}  // namespace tickwire
