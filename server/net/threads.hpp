#pragma once

#include <cstddef>
#include <functional>

#include <boost/asio/io_context.hpp>
#include <boost/asio/thread_pool.hpp>

#include "clock/simulation_pool.hpp"
#include "lobby/room_runner.hpp"

namespace tickwire {

/// The real workers of a lobby that lives on an event loop.
class Threads final : public RoomRunner {
 public:
  /// `after_callback` follows each call into the lobby, on its thread.
  Threads(boost::asio::io_context& io, std::size_t simulation_threads,
          std::function<void()> after_callback);

  [[nodiscard]] TickLoop::TimePoint now() const override;
  void offload(std::function<void()> work, std::function<void()> then) override;
  void start(std::shared_ptr<TickLoop> simulation, std::function<void()> on_output) override;
  void stop(const TickLoop& simulation) override { simulations_.remove(simulation); }

  [[nodiscard]] std::chrono::nanoseconds longest_tick() { return simulations_.longest_tick(); }

  /// Each waits for what is under way, and starts no more. False if the patience ran out.
  bool stop_ticking(std::chrono::milliseconds patience) { return simulations_.stop(patience); }
  void stop_offloading();

 private:
  boost::asio::io_context& io_;
  std::function<void()> after_callback_;
  SimulationPool simulations_;
  boost::asio::thread_pool background_;
};

}  // namespace tickwire
