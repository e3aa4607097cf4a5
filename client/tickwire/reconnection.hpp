#pragma once

#include <optional>
#include <random>

#include "tickwire/options.hpp"
#include "tickwire/session.hpp"

namespace tickwire::client {

/// Decides whether to connect again, when, and what to ask for. It has no socket and no clock.
class Reconnection {
 public:
  explicit Reconnection(Options options) : options_(std::move(options)) {}

  /// For the next connection.
  [[nodiscard]] const Options& options() const { return options_; }
  void set_camera(Vec3 position) { options_.camera = position; }

  void welcomed(const pb::Welcome& welcome, TimePoint now);
  /// How long to wait before the next connection, or nothing to give up.
  std::optional<Seconds> ended(const Closed& why, TimePoint now);

 private:
  Options options_;
  std::optional<TimePoint> welcomed_at_;  // Of the connection in use.
  std::optional<TimePoint> lost_at_;      // Of the last that was welcomed.
  Seconds backoff_{0};
  std::minstd_rand random_;
};

}  // namespace tickwire::client
