#pragma once

#include <functional>
#include <memory>

#include "clock/tick_loop.hpp"

namespace tickwire {

/// The clock and the other threads, as a lobby uses them. Tests put virtual ones in their place.
class RoomRunner {
 public:
  virtual ~RoomRunner() = default;

  /// Any thread may call it.
  [[nodiscard]] virtual TickLoop::TimePoint now() const = 0;

  /// Runs slow `work` elsewhere, destroys it there, and then calls `then` on the lobby's thread.
  virtual void offload(std::function<void()> work, std::function<void()> then) = 0;

  /// Keeps it ticking, and calls `on_output` on the lobby's thread when it has any.
  virtual void start(std::shared_ptr<TickLoop> simulation, std::function<void()> on_output) = 0;
  /// It may wait for a tick, so call it from offloaded work.
  virtual void stop(const TickLoop& simulation) = 0;
};

}  // namespace tickwire
